#pragma once

#include <string>
#include <string_view>

namespace eddy::websocket {

// The Sec-WebSocket-Accept that answers a Sec-WebSocket-Key.
std::string acceptKey(std::string_view key);

}  // namespace eddy::websocket
