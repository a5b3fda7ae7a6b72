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

// ForgetFrames is for a thread whose C frames runtime.Goexit drops. AddressSanitizer
// would otherwise take their red zones for those of later frames.
func ForgetFrames() { C.uvgo_forget_frames() }
