#include "worker/port.h"

#include <algorithm>
#include <unordered_map>

#include "loop/callback_scope.h"

namespace eddy {

// The ports of one realm. However many have news, they cost one wake-up, and are served oldest first.
class Switchboard final : public RealmState {
 public:
  explicit Switchboard(Realm& realm) : loop(Loop::of(realm)), calls_(std::make_shared<Calls>(this, loop.mailbox())) {}

  uint64_t add(Port* port) { return ports_.emplace(++lastId_, port).first->first; }
  void remove(uint64_t id) { ports_.erase(id); }

  // It may ring on any thread, and after the realm has gone.
  std::function<void()> bellOf(uint64_t id) const {
    return [calls = calls_, id] { calls->ring(id); };
  }
  void ring(uint64_t id) const { calls_->ring(id); }

  void serve() {
    std::vector<uint64_t> ids;
    {
      const std::scoped_lock lock(calls_->mutex);
      ids.swap(calls_->ids);
    }
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
    for (const uint64_t id : ids) {
      if (const auto found = ports_.find(id); found != ports_.end()) found->second->deliver();
    }
  }

  Loop& loop;

 private:
  struct Calls {
    void ring(uint64_t id) {
      std::unique_lock lock(mutex);
      ids.push_back(id);
      const bool isFirst = ids.size() == 1;
      lock.unlock();
      if (isFirst) mailbox->post([board = board] { board->serve(); });
    }

    Switchboard* board;
    std::shared_ptr<Mailbox> mailbox;
    std::mutex mutex;
    std::vector<uint64_t> ids;
  };

  std::shared_ptr<Calls> calls_;
  std::unordered_map<uint64_t, Port*> ports_;
  uint64_t lastId_ = 0;
};

Port::Port(Realm& realm, std::unique_ptr<ChannelEnd> end)
    : NativeObject(realm), board_(realm.state<Switchboard>()), id_(board_.add(this)), end_(std::move(end)) {
  pin();
  end_->setBell(board_.bellOf(id_));
}

Port::~Port() { board_.remove(id_); }

Result<bool> Port::post(Value value) {
  Result<Message> message = Message::write(realm(), value);
  if (!message) return Failure(std::move(message).error());
  if (isClosing_) return false;
  end_->send(*std::move(message));
  return true;
}

bool Port::postParcel(Parcel& parcel) {
  Message message = parcel.take();
  if (!isClosing_) end_->send(std::move(message));
  return !isClosing_;
}

Value Port::receive(std::optional<v8::Local<v8::Object>> place) {
  const std::optional<Message> message = end_ ? end_->next(patience_) : std::nullopt;
  if (!message) return wrapper();
  const v8::Local<v8::Context> context = realm().context();
  return message->read(realm(), place ? (*place)->GetCreationContext(isolate()).FromMaybe(context) : context);
}

void Port::wake() { board_.ring(id_); }

void Port::deliver() {
  if (isClosing_) return;
  constexpr std::chrono::microseconds kPatience{250};
  const CallbackScope scope(board_.loop);
  patience_ = kPatience;
  if (scope) OnReadable::callMethod(realm(), wrapper(), end_->backlog());
  patience_ = {};
}

void Port::setRef(bool wanted) {
  wanted = wanted && end_;
  if (std::exchange(isRefed_, wanted) != wanted) wanted ? board_.loop.ref() : board_.loop.unref();
}

// The end is kept until then, as a delivery that is under way runs to the end of its batch.
void Port::close() {
  if (!std::exchange(isClosing_, true)) board_.loop.defer([this] { finishClosing(); });
}

void Port::finishClosing() {
  end_.reset();
  setRef(false);
  // A peer in this realm hears of the close even if nothing keeps the loop alive for another turn.
  board_.loop.defer([&board = board_] { board.serve(); });
  if (const CallbackScope scope{board_.loop}) OnClose::callMethod(realm(), wrapper());
  unpin();
}

std::unique_ptr<ChannelEnd> Port::release() {
  if (isClosing_) return nullptr;
  close();
  end_->setBell(nullptr);
  return std::move(end_);
}

NativeObject::Twin Port::share() {
  auto end = std::make_shared<std::unique_ptr<ChannelEnd>>(release());
  if (!*end) return nullptr;
  return [end](Realm& realm) { return *end ? toJs(realm, std::make_unique<Port>(realm, std::move(*end))) : Value(); };
}

namespace {

std::vector<std::unique_ptr<Port>> openChannel(Realm& realm) {
  auto [first, second] = ChannelEnd::pair();
  std::vector<std::unique_ptr<Port>> ports;
  ports.push_back(std::make_unique<Port>(realm, std::move(first)));
  ports.push_back(std::make_unique<Port>(realm, std::move(second)));
  return ports;
}

std::unique_ptr<Port> openNamed(Realm& realm, std::string name) {
  return std::make_unique<Port>(realm, ChannelEnd::named(std::move(name)));
}

void postToNamed(const std::string& name, Parcel& parcel) { ChannelEnd::sendToNamed(name, parcel.take()); }

}  // namespace

constexpr bind::Member kPort[] = {
    bind::method<&Port::post>("post(value)"),
    bind::method<&Port::postParcel>("postParcel(parcel)"),
    bind::method<&Port::receive>("receive(place)"),
    bind::method<&Port::wake>("wake()"),
    bind::method<&Port::isFinished>("isFinished()"),
    bind::method<&Port::isPeerOf>("isPeerOf(other)"),
    bind::method<&Port::setRef>("setRef(wanted)"),
    bind::method<&Port::close>("close()"),
    Port::OnReadable::event(),
    Port::OnClose::event(),
};

EDDY_MODULE(port, bind::type<Port>(kPort), bind::function<&openChannel>("openChannel()"),
            bind::function<&openNamed>("openNamed(name)"), bind::function<&postToNamed>("postToNamed(name, parcel)"));

}  // namespace eddy
