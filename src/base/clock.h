#pragma once

#include <stdint.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

/* One instant on both clocks. Animation follows `ns`, which never jumps; hours follow `unix_ns`. */
struct moment {
    int64_t ns;
    int64_t unix_ns;
};

/* CLOCK_MONOTONIC, which also stamps the kernel's flip events. */
int64_t clock_now_ns(void);
struct moment clock_now(void);

/* Processor time spent so far, by the calling thread and by all threads. */
int64_t clock_thread_cpu_ns(void);
int64_t clock_process_cpu_ns(void);
