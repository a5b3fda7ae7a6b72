// An echo server on blocking sockets, in the three ways that need no event loop.
//
//   models serial|processes|threads
#include <arpa/inet.h>
#include <err.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static void* echo(void* descriptor) {
  int conn = (int)(intptr_t)descriptor;
  char buffer[1024];
  ssize_t count;
  while ((count = read(conn, buffer, sizeof buffer)) > 0 && write(conn, buffer, (size_t)count) == count) continue;
  close(conn);
  return NULL;
}

static void in_process(void* conn) {
  pid_t child = fork();
  if (child < 0) err(1, "fork");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    echo(conn);
    _exit(0);
  }
  close((int)(intptr_t)conn);
}

static void in_thread(void* conn) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, echo, conn) != 0) errx(1, "no more threads");
  pthread_detach(thread);
}

int main(int argc, char** argv) {
  if (argc != 2) errx(2, "usage: models serial|processes|threads");
  signal(SIGCHLD, SIG_IGN);
  signal(SIGPIPE, SIG_IGN);
  struct sockaddr_in addr = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  socklen_t size = sizeof addr;
  int listener = socket(AF_INET, SOCK_STREAM, 0), on = 1;
  if (setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) || bind(listener, (struct sockaddr*)&addr, size) ||
      listen(listener, SOMAXCONN) || getsockname(listener, (struct sockaddr*)&addr, &size))
    err(1, "listen");
  printf("listening on 127.0.0.1:%d\n", ntohs(addr.sin_port));
  fflush(stdout);
  for (intptr_t conn; (conn = accept(listener, NULL, NULL)) >= 0;) {
    if (strcmp(argv[1], "processes") == 0)
      in_process((void*)conn);
    else if (strcmp(argv[1], "threads") == 0)
      in_thread((void*)conn);
    else
      echo((void*)conn);
  }
  err(1, "accept");
}
