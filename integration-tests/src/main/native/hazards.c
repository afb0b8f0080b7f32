/* The native methods of Hazards, and two functions for foreign calls. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <jni.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define METHOD(type, name, ...)                                                         \
  JNIEXPORT type JNICALL Java_dev_linger_programs_hostile_Hazards_##name(JNIEnv *jni,   \
                                                                         jclass owner, ##__VA_ARGS__)

volatile bool initialising;

static char *map(size_t bytes, int protection) {
  return mmap(NULL, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

METHOD(jlong, load, jstring path, jboolean deep) {
  const char *file = (*jni)->GetStringUTFChars(jni, path, NULL);
  void *handle = dlopen(file, RTLD_LAZY | (deep ? RTLD_DEEPBIND : 0));
  (*jni)->ReleaseStringUTFChars(jni, path, file);
  if (handle == NULL) {
    (*jni)->FatalError(jni, dlerror());
  }
  return (jlong)(uintptr_t)handle;
}

METHOD(void, call, jlong handle, jstring name) {
  const char *symbol = (*jni)->GetStringUTFChars(jni, name, NULL);
  ((void (*)(void))dlsym((void *)(uintptr_t)handle, symbol))();
  (*jni)->ReleaseStringUTFChars(jni, name, symbol);
}

METHOD(jboolean, isInitialising) { return initialising; }

METHOD(void, linkLate) {}

METHOD(void, allocateAndFree, jint bytes) { free(malloc((size_t)bytes)); }

METHOD(void, allocateInCriticalRegion, jbyteArray array) {
  void *bytes = (*jni)->GetPrimitiveArrayCritical(jni, array, NULL);
  usleep(30000);
  free(malloc(4 << 20));
  (*jni)->ReleasePrimitiveArrayCritical(jni, array, bytes, 0);
}

static volatile sig_atomic_t signals_left;

static void reopen(int signal) {
  close(open("/dev/null", O_WRONLY));
  signals_left--;
}

static void *send_signals(void *thread) {
  while (signals_left > 0) {
    usleep(20);
    pthread_kill(*(pthread_t *)thread, SIGUSR1);
  }
  return NULL;
}

METHOD(void, allocateUnderSignals, jint signals) {
  pthread_t self = pthread_self(), sender;
  signals_left = signals;
  signal(SIGUSR1, reopen);
  pthread_create(&sender, NULL, send_signals, &self);
  while (signals_left > 0) {
    free(malloc(2000));
  }
  pthread_join(sender, NULL);
}

static void allocate_often(void) {
  for (int i = 0; i < 1000000; i++) {
    free(malloc(1000));
  }
}

METHOD(void, allocateOnFiber, jint stack_bytes) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char *pages = map(3 * page, PROT_NONE);
  mprotect(pages + page, page, PROT_READ | PROT_WRITE);
  /* The bytes below the stack show whether it has overflowed. */
  volatile char *below = pages + page;
  ucontext_t back, fiber;
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = pages + 2 * page - stack_bytes, .ss_size = (size_t)stack_bytes};
  fiber.uc_link = &back;
  makecontext(&fiber, allocate_often, 0);
  free(malloc(1000));
  swapcontext(&back, &fiber);
  for (size_t i = 0; i < page - (size_t)stack_bytes; i++) {
    if (below[i] != 0) {
      (*jni)->FatalError(jni, "the fiber's stack has overflowed");
    }
  }
}

METHOD(jint, allocateInChild) {
  pid_t child = fork();
  if (child == 0) {
    for (int i = 0; i < 100; i++) {
      free(malloc(1 << 20));
      close(open("/dev/null", O_RDONLY));
    }
    _exit(7);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

METHOD(void, mapAndUnmap, jint times) {
  for (int i = 0; i < 100; i++) {
    map(1 << 20, PROT_READ | PROT_WRITE);
  }
  for (int i = 0; i < times; i++) {
    munmap(map(1 << 16, PROT_READ | PROT_WRITE), 1 << 16);
  }
}

/* They are freed out of order, so that walking their list misses the processor's caches. */
METHOD(void, fragment, jint holes) {
  void **blocks = calloc((size_t)holes, sizeof *blocks);
  static void *volatile kept;
  for (int i = 0; i < holes; i++) {
    blocks[i] = malloc(136);
    kept = malloc(24);
  }
  for (int64_t i = 0; kept != NULL && i < holes; i++) {
    free(blocks[i * 1000003 % holes]);
  }
  free(blocks);
}

METHOD(jlongArray, mallinfo) {
  struct mallinfo2 info = mallinfo2();
  const jlong figures[] = {(jlong)(info.uordblks + info.hblkhd), (jlong)info.fordblks};
  jlongArray array = (*jni)->NewLongArray(jni, 2);
  (*jni)->SetLongArrayRegion(jni, array, 0, 2, figures);
  return array;
}

METHOD(jstring, hookedFunctions) {
  static const char *const names[] = {"", "free", "close", "free close"};
  bool memory = (void *)free != dlsym(RTLD_DEFAULT, "free");
  bool descriptors = (void *)close != dlsym(RTLD_DEFAULT, "close");
  return (*jni)->NewStringUTF(jni, names[memory + 2 * descriptors]);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

METHOD(void, deadlock) {
  pthread_mutex_lock(&lock);
  pthread_mutex_lock(&lock);
  pthread_mutex_unlock(&lock);
}

void allocate_under_lock(void) {
  static void *blocks[1000];
  static unsigned next;
  pthread_mutex_lock(&lock);
  free(blocks[++next % 1000]);
  blocks[next % 1000] = malloc(200);
  pthread_mutex_unlock(&lock);
}

void wait_for_lock(void) {
  pthread_mutex_lock(&lock);
  pthread_mutex_unlock(&lock);
}
