#include "app/layer/commands.h"

#include <unistd.h>

#include <list>
#include <set>

namespace kiln::layer {
namespace {

struct Underway {
  journal::CommandId id = 0;
  std::int64_t queued = 0;
  cl_event event = nullptr;
  std::function<void()> afterwards;
};

struct Commands {
  std::atomic<std::uint32_t> count = 0;
  std::atomic<int> queues = 0;
  std::mutex mutex;
  std::map<int, std::list<Underway>> underway;  // by queue
  std::set<cl_event> openUserEvents;
};

struct QueueFacts {
  int number = 0;
  bool isProfiledUnasked = false;
};

using Queues = Known<cl_command_queue, QueueFacts>;

cl_int statusOf(cl_event event) {
  return infoOf<cl_int>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

void writeTimes(const Underway& command) {
  const auto timeOf = [&](cl_profiling_info name) {
    return infoOf<std::int64_t>(driver().clGetEventProfilingInfo, command.event, name);
  };
  const std::int64_t start = timeOf(CL_PROFILING_COMMAND_START);
  const std::int64_t end = timeOf(CL_PROFILING_COMMAND_END);
  // A device has a clock of its own. With none, the time until the command was seen to be done must do.
  const std::int64_t shift = command.queued - timeOf(CL_PROFILING_COMMAND_QUEUED);
  // Mesa 22 only counts from 0 to 3.
  const bool hasClock = start > 3;
  spool().append(hasClock ? journal::Finished{command.id, start + shift, end + shift}
                          : journal::Finished{command.id, command.queued, journal::now()});
}

cl_command_queue notedQueue(cl_command_queue queue, cl_command_queue_properties asked) {
  lasting<Queues>().set(queue, {++lasting<Commands>().queues, (asked & CL_QUEUE_PROFILING_ENABLE) == 0});
  return queue;
}

cl_command_queue CL_API_CALL createQueue(cl_context context, cl_device_id device, cl_command_queue_properties asked,
                                         cl_int* status) {
  return notedQueue(driver().clCreateCommandQueue(context, device, asked | CL_QUEUE_PROFILING_ENABLE, status), asked);
}

cl_command_queue CL_API_CALL createQueueWith(cl_context context, cl_device_id device, const cl_queue_properties* pairs,
                                             cl_int* status) {
  cl_command_queue_properties asked = 0;
  std::vector<cl_queue_properties> all;
  for (; pairs != nullptr && pairs[0] != 0; pairs += 2) {
    if (pairs[0] == CL_QUEUE_PROPERTIES) {
      asked = pairs[1];
    } else {
      all.insert(all.end(), pairs, pairs + 2);
    }
  }
  all.insert(all.end(), {CL_QUEUE_PROPERTIES, asked | CL_QUEUE_PROFILING_ENABLE, 0});
  return notedQueue(driver().clCreateCommandQueueWithProperties(context, device, all.data(), status), asked);
}

// Some libraries wait for each launch if they find that its queue is profiled.
cl_int CL_API_CALL askAboutQueue(cl_command_queue queue, cl_command_queue_info name, size_t size, void* value,
                                 size_t* sizeNeeded) {
  const cl_int status = driver().clGetCommandQueueInfo(queue, name, size, value, sizeNeeded);
  const bool givesProperties = status == CL_SUCCESS && name == CL_QUEUE_PROPERTIES && value != nullptr;
  if (givesProperties && lasting<Queues>().find(queue).value_or(QueueFacts()).isProfiledUnasked)
    *static_cast<cl_command_queue_properties*>(value) &= ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
  return status;
}

cl_event CL_API_CALL createUserEvent(cl_context context, cl_int* status) {
  cl_event event = driver().clCreateUserEvent(context, status);
  auto& commands = lasting<Commands>();
  const std::scoped_lock lock(commands.mutex);
  if (event != nullptr) commands.openUserEvents.insert(event);
  return event;
}

cl_int CL_API_CALL setUserEvent(cl_event event, cl_int state) {
  const cl_int status = driver().clSetUserEventStatus(event, state);
  auto& commands = lasting<Commands>();
  const std::scoped_lock lock(commands.mutex);
  if (status == CL_SUCCESS) commands.openUserEvents.erase(event);
  return status;
}

template <auto... kFunctions>
void collectAfter(cl_icd_dispatch& own) {
  const auto hook = [&]<auto kFunction>() {
    own.*kFunction = [](auto... arguments) {
      const cl_int status = (driver().*kFunction)(arguments...);
      collectFinished();
      return status;
    };
  };
  (hook.template operator()<kFunctions>(), ...);
}

}  // namespace

journal::Queued newCommand(journal::CommandKind kind, std::string name, cl_command_queue queue) {
  const int process = getpid();
  const journal::CommandId id = static_cast<journal::CommandId>(process) << 32 | ++lasting<Commands>().count;
  return {
      id, kind, std::move(name), process, lasting<Queues>().find(queue).value_or(QueueFacts()).number, journal::now()};
}

HostCommand::HostCommand(const char* name) : command_(newCommand(journal::CommandKind::Build, name, nullptr)) {
  spool().append(command_);
}

HostCommand::~HostCommand() { spool().append(journal::Finished{command_.id, command_.time, journal::now()}); }

void follow(const journal::Queued& command, cl_event event, cl_event* wanted, std::function<void()> afterwards) {
  if (wanted != nullptr) {
    driver().clRetainEvent(event);
    *wanted = event;
  }
  auto& commands = lasting<Commands>();
  const std::scoped_lock lock(commands.mutex);
  commands.underway[command.queue].push_back({command.id, command.time, event, std::move(afterwards)});
}

void collectFinished() {
  auto& commands = lasting<Commands>();
  std::list<Underway> finished;
  {
    const std::scoped_lock lock(commands.mutex);
    // Only the oldest of each queue is asked, or a long queue would be asked about again and again.
    for (auto& [queue, waiting] : commands.underway) {
      while (!waiting.empty() && statusOf(waiting.front().event) <= CL_COMPLETE)
        finished.splice(finished.end(), waiting, waiting.begin());
    }
    std::erase_if(commands.underway, [](const auto& queue) { return queue.second.empty(); });
  }
  for (const Underway& command : finished) {
    if (statusOf(command.event) == CL_COMPLETE) {
      writeTimes(command);
      if (command.afterwards) command.afterwards();
    }
    driver().clReleaseEvent(command.event);
  }
}

bool hasOpenUserEvents() {
  auto& commands = lasting<Commands>();
  const std::scoped_lock lock(commands.mutex);
  return !commands.openUserEvents.empty();
}

void hookQueues(cl_icd_dispatch& own) {
  own.clCreateCommandQueue = createQueue;
  own.clCreateCommandQueueWithProperties = createQueueWith;
  own.clGetCommandQueueInfo = askAboutQueue;
  own.clCreateUserEvent = createUserEvent;
  own.clSetUserEventStatus = setUserEvent;
  using Table = cl_icd_dispatch;
  collectAfter<&Table::clFinish, &Table::clWaitForEvents, &Table::clReleaseCommandQueue, &Table::clReleaseContext>(own);
}

}  // namespace kiln::layer
