//go:build unix

#include "glue.h"

// These are written in Go.
int goWatchSocket(uintptr_t client, curl_socket_t socket, int what);
int goSetTimer(uintptr_t client, long milliseconds);
size_t goWrite(uintptr_t transfer, char *data, size_t length);

static int watch_socket(CURL *easy, curl_socket_t socket, int what, void *client, void *assigned) {
  (void)easy;
  (void)assigned;
  return goWatchSocket((uintptr_t)client, socket, what);
}

static int set_timer(CURLM *multi, long milliseconds, void *client) {
  (void)multi;
  return goSetTimer((uintptr_t)client, milliseconds);
}

static size_t write_body(char *data, size_t size, size_t count, void *transfer) {
  return goWrite((uintptr_t)transfer, data, size * count);
}

CURLMcode set_up_multi(CURLM *multi, uintptr_t client) {
  CURLMcode code = curl_multi_setopt(multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
  if (!code) code = curl_multi_setopt(multi, CURLMOPT_SOCKETDATA, (void *)client);
  if (!code) code = curl_multi_setopt(multi, CURLMOPT_TIMERFUNCTION, set_timer);
  if (!code) code = curl_multi_setopt(multi, CURLMOPT_TIMERDATA, (void *)client);
  return code;
}

CURLcode set_up_easy(CURL *easy, const char *url, uintptr_t transfer, char *message) {
  CURLcode code = curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, message);
  if (!code) code = curl_easy_setopt(easy, CURLOPT_URL, url);
  if (!code) code = curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, write_body);
  if (!code) code = curl_easy_setopt(easy, CURLOPT_WRITEDATA, (void *)transfer);
  if (!code) code = curl_easy_setopt(easy, CURLOPT_FAILONERROR, 1L);
  if (!code) code = curl_easy_setopt(easy, CURLOPT_FOLLOWLOCATION, 1L);
  if (!code) code = curl_easy_setopt(easy, CURLOPT_MAXREDIRS, 20L);
  // Signals are Go's, and a file: URL would block the loop.
  if (!code) code = curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  if (!code) code = curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
  return code;
}

CURL *next_done(CURLM *multi, CURLcode *result) {
  int left;
  CURLMsg *message;
  while ((message = curl_multi_info_read(multi, &left))) {
    if (message->msg == CURLMSG_DONE) {
      *result = message->data.result;
      return message->easy_handle;
    }
  }
  return NULL;
}
