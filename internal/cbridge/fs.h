// The files behind a job call only downwards: job.c, then fs.c, then fs_dir.c and
// fs_io.c, then fs_unix.c or fs_windows.c, then fs_calls.c and bytes.c.
#include "job_record.h"

// Does a file-system job, and returns a descriptor, 0 or an error.
int uvgo_fs_run(uvgo_job* job);
