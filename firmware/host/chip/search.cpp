// What a search needs: counts of the sketch's basic blocks, and copies of this process to go back to.
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "task.h"

namespace host {

Coverage *coverage;

void openCoverage() {
  const char *file = getenv("TICKRIG_COVERAGE");
  if (!file) return;
  void *memory = mmap(nullptr, sizeof(Coverage), PROT_READ | PROT_WRITE, MAP_SHARED, atoi(file), 0);
  coverage = static_cast<Coverage *>(memory);
}

void countBlock(void *place) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(place);
  const uint32_t block = address / BLOCK_BYTES % BLOCKS;
  coverage->hits[block]++;
  coverage->places[block] = address;
}

static int openPipe(const std::string &rig, uint64_t descriptor, int mode) {
  return open(("/proc/" + rig + "/fd/" + std::to_string(descriptor)).c_str(), mode);
}

// The copy is the rig's child rather than ours, so that the rig can wait for it and learn how it ended.
void forkProcess(const std::string &rig, uint64_t itsInput, uint64_t itsOutput) {
  const int input = openPipe(rig, itsInput, O_RDONLY), output = openPipe(rig, itsOutput, O_WRONLY);
  const int32_t child = input < 0 || output < 0 ? -1 : syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0);
  if (child == 0) {
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    watchForHangs();  // a timer is not inherited
  } else {
    const char hasForked = child > 0 && write(output, &child, sizeof child) == sizeof child;
    if (write(STDOUT_FILENO, &hasForked, 1) != 1) _exit(0);
  }
  close(input);
  close(output);
}

}  // namespace host
