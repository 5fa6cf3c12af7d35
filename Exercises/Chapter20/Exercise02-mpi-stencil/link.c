// The local socket between the test driver and a rank.
#define _DEFAULT_SOURCE
#ifndef _WIN32
#include "team.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

static struct sockaddr_un address_in(const char *folder) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int length = snprintf(address.sun_path, sizeof address.sun_path, "%s/link", folder);
    if (length >= (int)sizeof address.sun_path)
        refuse("%s is too long a path for a socket; set a shorter TMPDIR", folder);
    return address;
}

int listen_in(const char *folder) {
    struct sockaddr_un address = address_in(folder);
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof address) != 0) return -1;
    return listen(listener, MAX_RANKS) == 0 ? listener : -1;
}

int connect_in(const char *folder) {
    struct sockaddr_un address = address_in(folder);
    int link = socket(AF_UNIX, SOCK_STREAM, 0);
    return link >= 0 && connect(link, (struct sockaddr *)&address, sizeof address) == 0 ? link : -1;
}

bool send_all(int link, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t count = send(link, (const char *)data + done, bytes - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
}

bool receive_all(int link, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t count = recv(link, (char *)data + done, bytes - done, 0);
        if (count == 0 || (count < 0 && errno != EINTR)) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
}
#endif
