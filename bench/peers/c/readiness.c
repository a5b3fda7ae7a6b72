// Makes one descriptor ready among idle ones, finds it and reads it, over and
// over, and prints the nanoseconds that each time took.
//
//   readiness read|select|poll|epoll IDLE MILLISECONDS
#include <err.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <time.h>

static struct pollfd* watched;
static int count, epoll;

static int drain(int fd) {
  eventfd_t value;
  return eventfd_read(fd, &value) == 0;
}

// Each of these returns how many descriptors it found ready.

static int by_read(void) {
  int found = 0;
  for (int i = 0; i < count; i++) found += drain(watched[i].fd);
  return found;
}

static int by_select(void) {
  fd_set set;
  FD_ZERO(&set);
  for (int i = 0; i < count; i++) FD_SET(watched[i].fd, &set);
  select(watched[count - 1].fd + 1, &set, NULL, NULL, NULL);
  int found = 0;
  for (int i = 0; i < count; i++) found += FD_ISSET(watched[i].fd, &set) && drain(watched[i].fd);
  return found;
}

static int by_poll(void) {
  poll(watched, (nfds_t)count, -1);
  int found = 0;
  for (int i = 0; i < count; i++) found += watched[i].revents && drain(watched[i].fd);
  return found;
}

static int by_epoll(void) {
  struct epoll_event events[64];
  int found = 0;
  for (int ready = epoll_wait(epoll, events, 64, -1); ready > 0; ready--) found += drain(events[ready - 1].data.fd);
  return found;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

int main(int argc, char** argv) {
  if (argc != 4) errx(2, "usage: readiness read|select|poll|epoll IDLE MILLISECONDS");
  int (*find)(void) = !strcmp(argv[1], "read")     ? by_read
                      : !strcmp(argv[1], "select") ? by_select
                      : !strcmp(argv[1], "poll")   ? by_poll
                                                   : by_epoll;
  count = atoi(argv[2]) + 1;
  watched = calloc((size_t)count, sizeof *watched);
  epoll = epoll_create1(0);
  for (int i = 0; i < count; i++) {
    int fd = eventfd(0, EFD_NONBLOCK);
    if (fd < 0) err(1, "eventfd");
    if (find == by_select && fd >= FD_SETSIZE) errx(1, "select ends at descriptor %d", FD_SETSIZE - 1);
    watched[i] = (struct pollfd){.fd = fd, .events = POLLIN};
    struct epoll_event event = {.events = EPOLLIN, .data.fd = fd};
    if (find == by_epoll && epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event)) err(1, "epoll_ctl");
  }
  long events = 0;
  double start = now(), elapsed;
  do {
    eventfd_write(watched[rand() % count].fd, 1);
    if (find() != 1) errx(1, "%s did not find the ready descriptor", argv[1]);
    events++;
  } while ((elapsed = now() - start) < atof(argv[3]) * 1e6);
  printf("%f NaN NaN\n", elapsed / (double)events);
}
