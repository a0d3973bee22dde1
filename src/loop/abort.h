#pragma once

namespace eddy {

// On a thread of a lane: whether the program has aborted the job that it runs. Long work asks between chunks.
bool jobIsAborted();

}  // namespace eddy
