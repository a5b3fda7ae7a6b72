// These functions let a pool thread have a goroutine run a function, without calling
// into Go itself. If it did, Go could start new threads from it. Those would inherit its
// name and scheduling policy, and pass them on to the program's child processes.
#include "uvgo.h"

typedef struct uvgo_work {
  uintptr_t function;  // a cgo.Handle
  struct uvgo_work* next;
  uv_cond_t finishing;
  int is_finished;
} uvgo_work;

// Announces a call of uvgo_work_run or uvgo_work_withdraw. If the result is true, the
// caller must have a goroutine call uvgo_work_next until that returns NULL.
int uvgo_work_expect(void);
void uvgo_work_withdraw(void);

// Offers function to uvgo_work_next, and waits for uvgo_work_finish.
int uvgo_work_run(uintptr_t function);

// Waits for an offer, or returns NULL if none is expected.
uvgo_work* uvgo_work_next(void);
void uvgo_work_finish(uvgo_work* work);
