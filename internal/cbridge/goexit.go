package cbridge

/*
#cgo nocallback uvgo_forget_frames
#ifdef __SANITIZE_ADDRESS__
void __asan_handle_no_return(void);
static void uvgo_forget_frames(void) { __asan_handle_no_return(); }
#else
static void uvgo_forget_frames(void) {}
#endif
*/
import "C"

// ForgetFrames tells AddressSanitizer that runtime.Goexit is dropping this thread's C
// stack frames. It would otherwise keep their guard zones, and report false errors in
// later frames.
func ForgetFrames() { C.uvgo_forget_frames() }
