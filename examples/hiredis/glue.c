//go:build unix

#include "glue.h"

#include <hiredis/adapters/libuv.h>

// These are written in Go.
void goConnected(uintptr_t client, int status);
void goDisconnected(uintptr_t client);
void goReplied(uintptr_t command, redisReply *reply);

static void connected(const redisAsyncContext *connection, int status) {
  goConnected((uintptr_t)connection->data, status);
}

static void disconnected(const redisAsyncContext *connection, int status) {
  (void)status;
  goDisconnected((uintptr_t)connection->data);
}

static void replied(redisAsyncContext *connection, void *reply, void *command) {
  (void)connection;
  goReplied((uintptr_t)command, reply);
}

unsigned adapter_libuv(void) { return UV_VERSION_HEX; }

int attach(redisAsyncContext *connection, uv_loop_t *loop, uintptr_t client) {
  if (redisLibuvAttach(connection, loop) != REDIS_OK) return REDIS_ERR;
  connection->data = (void *)client;
  redisAsyncSetConnectCallback(connection, connected);
  redisAsyncSetDisconnectCallback(connection, disconnected);
  return REDIS_OK;
}

int send_command(redisAsyncContext *connection, uintptr_t command, int argc, const char **argv,
                 const size_t *lengths) {
  return redisAsyncCommandArgv(connection, replied, (void *)command, argc, argv, lengths);
}
