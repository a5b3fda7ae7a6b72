// The handles through which package nodeish controls the poll; see Pacer in pacer.go.
#include "uvgo.h"

typedef struct {
  uv_timer_t alarm;     // ends the poll; never enters Go
  uv_prepare_t before;  // acts on keep_alive and hurry before each poll
  uv_check_t after;
  int open_handles;
  // Go writes these directly, without a call into C; see Pacer.Want.
  uint8_t keep_alive, hurry, check;
  // Go reads these directly.
  uint8_t keeping_alive, armed;
} uvgo_pacer;

uvgo_pacer* uvgo_pacer_new(uintptr_t loop);
void uvgo_pacer_close(uintptr_t pacer);
void uvgo_pacer_apply(uintptr_t pacer);
void uvgo_pacer_arm(uintptr_t pacer, int64_t milliseconds);
void uvgo_bounce(uintptr_t receiver);
