// A std::thread of the plugin is still running at unload. It starts in libstdc++, not in the plugin.
#include <atomic>
#include <chrono>
#include <thread>
static std::atomic<bool> started, stopping;
static void heartbeat() {
  started = true;
  while (!stopping) std::this_thread::sleep_for(std::chrono::milliseconds(2));
}
static struct Heartbeat {
  std::thread thread;
  Heartbeat() {
    thread = std::thread(heartbeat); // BUG
    while (!started) std::this_thread::yield();
  }
  ~Heartbeat() {
#ifdef FIXED
    stopping = true;
    thread.join();
#else
    thread.detach();
#endif
  }
} running;
#include "op.h"
