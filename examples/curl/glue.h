// libcurl's options are set through variadic functions, which cgo cannot call.

#include <stdint.h>

#include <curl/curl.h>

// set_up_multi makes the multi handle tell client, a cgo.Handle, what to wait for.
CURLMcode set_up_multi(CURLM *multi, uintptr_t client);

// set_up_easy makes the easy handle get url, and give the body to transfer, a
// cgo.Handle. A failure is described in message, of CURL_ERROR_SIZE bytes.
CURLcode set_up_easy(CURL *easy, const char *url, uintptr_t transfer, char *message);

// next_done returns an easy handle that has finished, and its result, or NULL.
CURL *next_done(CURLM *multi, CURLcode *result);
