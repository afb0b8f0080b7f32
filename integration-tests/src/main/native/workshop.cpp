// The native methods of Workshop: a C++ library with threads of its own.
#include <dlfcn.h>
#include <fcntl.h>
#include <jni.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <new>
#include <string>
#include <thread>
#include <vector>

#define METHOD(type, name) \
  extern "C" JNIEXPORT type JNICALL Java_dev_linger_programs_offheap_Workshop_##name

namespace workshop {

// In the order of Workshop.Way.
enum Way { MALLOC, CALLOC, REALLOC, POSIX_MEMALIGN, ALIGNED_ALLOC, NEW, ALIGNED_NEW, MMAP };

// Keeps the compiler from removing an allocation whose result is not used.
void *volatile last;

__attribute__((noinline)) void *allocate(int way, size_t size) {
  void *block = nullptr;
  switch (way) {
    case MALLOC: block = malloc(size); break;
    case CALLOC: block = calloc(size / 8, 8); break;
    case REALLOC: last = block = malloc(size / 2); block = realloc(block, size); break;
    case POSIX_MEMALIGN: if (posix_memalign(&block, 64, size) != 0) abort(); break;
    case ALIGNED_ALLOC: block = aligned_alloc(64, size); break;
    case NEW: block = new char[size]; break;
    case ALIGNED_NEW: block = operator new(size, std::align_val_t(64)); break;
    default:
      block = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  }
  return last = memset(block, 1, size);
}

void release(int way, void *block, size_t size) {
  switch (way) {
    case NEW: delete[] static_cast<char *>(block); break;
    case ALIGNED_NEW: operator delete(block, std::align_val_t(64)); break;
    case MMAP: munmap(block, size); break;
    default: free(block);
  }
}

void churn() {
  for (int way = MALLOC; way <= MMAP; way++) {
    release(way, allocate(way, 65536), 65536);
  }
  close(open("/dev/null", O_RDONLY));
}

// Its threads outlive main, so it is never destroyed.
class Indexer {
 public:
  explicit Indexer(bool leaks) : leaks_(leaks) {
    for (int i = 0; i < 3; i++) {
      std::thread([this, i] { run(i); }).detach();
    }
  }

  void submit() {
    std::lock_guard<std::mutex> lock(mutex_);
    waiting_++;
    submitted_.notify_one();
  }

  __attribute__((noinline)) void index() {
    auto *terms = new std::string();
    terms->append(40000, 'x');
    last = terms;
    if (!leaks_) {
      delete terms;
    }
  }

 private:
  void run(int number) {
    pthread_setname_np(pthread_self(), ("indexer-" + std::to_string(number)).c_str());
    while (true) {
      {
        std::unique_lock<std::mutex> lock(mutex_);
        submitted_.wait(lock, [this] { return waiting_ > 0; });
        waiting_--;
      }
      index();
    }
  }

  const bool leaks_;
  std::mutex mutex_;
  std::condition_variable submitted_;
  int waiting_ = 0;
};

}  // namespace workshop

using namespace workshop;

METHOD(jlong, allocate)(JNIEnv *, jclass, jint way, jlong size) {
  return reinterpret_cast<jlong>(allocate(way, size));
}

METHOD(void, release)(JNIEnv *, jclass, jint way, jlong block, jlong size) {
  release(way, reinterpret_cast<void *>(block), size);
}

METHOD(jlong, resize)(JNIEnv *, jclass, jlong block, jlong size) {
  return reinterpret_cast<jlong>(realloc(reinterpret_cast<void *>(block), size));
}

METHOD(jlong, newIndexer)(JNIEnv *, jclass, jboolean leaks) {
  return reinterpret_cast<jlong>(new Indexer(leaks));
}

METHOD(void, submit)(JNIEnv *, jclass, jlong indexer) {
  reinterpret_cast<Indexer *>(indexer)->submit();
}

METHOD(void, keepOnThreads)(JNIEnv *, jclass, jint threads, jint blocks, jlong size) {
  std::vector<std::thread> all;
  for (int i = 0; i < threads; i++) {
    all.emplace_back([=] {
      pthread_setname_np(pthread_self(), "keeper");
      for (int block = 0; block < blocks; block++) {
        allocate(MALLOC, size);
        release(NEW, allocate(NEW, size / 2), size / 2);
      }
    });
  }
  for (std::thread &thread : all) {
    thread.join();
  }
}

METHOD(void, churnInCriticalRegion)(JNIEnv *jni, jclass, jbyteArray array) {
  void *bytes = jni->GetPrimitiveArrayCritical(array, nullptr);
  churn();
  jni->ReleasePrimitiveArrayCritical(array, bytes, 0);
}

METHOD(void, churnAndThrow)(JNIEnv *jni, jclass) {
  jni->ThrowNew(jni->FindClass("java/lang/ArithmeticException"), "pending");
  churn();
}

METHOD(jint, churnInChild)(JNIEnv *, jclass) {
  pid_t child = fork();
  if (child == 0) {
    churn();
    _exit(7);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

// The key's destructor runs after the thread has left the JVM.
METHOD(void, churnAtThreadExit)(JNIEnv *, jclass) {
  static const pthread_key_t key = [] {
    pthread_key_t made;
    pthread_key_create(&made, [](void *) { churn(); });
    return made;
  }();
  pthread_setspecific(key, &key);
}

METHOD(jboolean, failsToAllocate)(JNIEnv *, jclass, jlong size) {
  try {
    last = operator new(size);
    return false;
  } catch (const std::bad_alloc &) {
    errno = 0;
    return (last = malloc(size)) == nullptr && errno == ENOMEM;
  }
}

METHOD(void, openAndCloseUnseen)(JNIEnv *, jclass, jint count) {
  std::vector<int> descriptors;
  for (int i = 0; i < count; i++) {
    descriptors.push_back(open("/dev/null", O_RDONLY));
  }
  for (int descriptor : descriptors) {
    syscall(SYS_close, descriptor);
  }
}

METHOD(void, freeUnseen)(JNIEnv *, jclass, jlong block) {
  reinterpret_cast<void (*)(void *)>(dlsym(RTLD_DEFAULT, "free"))(reinterpret_cast<void *>(block));
}

METHOD(jlong, load)(JNIEnv *jni, jclass, jstring path) {
  const char *text = jni->GetStringUTFChars(path, nullptr);
  void *handle = dlopen(text, RTLD_LAZY);
  jni->ReleaseStringUTFChars(path, text);
  return reinterpret_cast<jlong>(handle);
}

METHOD(void, callPlugin)(JNIEnv *, jclass, jlong handle, jlong kept) {
  void *work = dlsym(reinterpret_cast<void *>(handle), "plugin_work");
  last = reinterpret_cast<void *(*)(size_t)>(work)(kept);
}

METHOD(void, unload)(JNIEnv *, jclass, jlong handle) { dlclose(reinterpret_cast<void *>(handle)); }
