// Where package direct works, libuv only finds out which TCP streams are readable.
// Go then reads them all in one callback, at the end of the poll phase.
#include "private.h"

#ifdef UVGO_READS_DIRECTLY
// If this fails, libuv does the reading.
void uvgo_readable_open(uvgo_loop* loop);
void uvgo_readable_close(uvgo_loop* loop);
// Reports whether this read should be left to Go, with uvgo_note_readable.
int uvgo_go_reads(uv_stream_t* stream);
void uvgo_note_readable(uv_stream_t* stream);
// Has Go read the streams noted so far, without waiting for the end of the poll phase.
// It is called before posted functions and signals, which must not overtake data that
// came first. The read callbacks may close any handle.
void uvgo_read_noted(uv_loop_t* loop);
#else
#define uvgo_readable_open(loop) ((void)(loop))
#define uvgo_readable_close(loop) ((void)(loop))
#define uvgo_go_reads(stream) 0
#define uvgo_note_readable(stream) ((void)(stream))
#define uvgo_read_noted(loop) ((void)(loop))
#endif
