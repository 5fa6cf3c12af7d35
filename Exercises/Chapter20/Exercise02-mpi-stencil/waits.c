// MPI's blocking calls, rebuilt from its own nonblocking ones through the PMPI_ names that the
// standard provides for tools. They mean what they always do, but a waiting rank gives up its core
// (MPICH would spin, and starve its neighbour), a deadlock ends, and the checker sees the buffers.
#define _DEFAULT_SOURCE
#ifdef HAVE_MPI
#include "base/arguments.h"
#include "harness/harness.h"
#include "team.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __CUEMU__
#include <cuemu.h>
#endif

enum { EAGER_POLLS = 20, NAP_MICROSECONDS = 50 };

static double patience;

void set_patience(double seconds) {
    patience = seconds;
}

static void show_checker(const void *buffer, int count, MPI_Datatype type, int peer) {
#ifdef __CUEMU__
    int bytes = 0;
    MPI_Type_size(type, &bytes);
    if (peer != MPI_PROC_NULL) cuemu_host_reads(buffer, (size_t)count * (size_t)bytes);
#else
    (void)buffer, (void)count, (void)type, (void)peer;
#endif
}

static int finish(MPI_Request *request, MPI_Status *status) {
    double start = MPI_Wtime();
    for (long polls = 0;; polls++) {
        int done = 0;
        int error = PMPI_Test(request, &done, status);
        if (done || error != MPI_SUCCESS) return error;
        if (MPI_Wtime() - start > patience) {
            fprintf(stderr,
                    "error: deadlock: a rank has waited %.0f s in MPI; does each send meet a "
                    "receive with the same tag?\n",
                    patience);
            exit(EXIT_FAILURE);
        }
        // On a GPU the wait is part of a measured time, which a nap would lengthen.
        if (IS_EMULATED && polls > EAGER_POLLS) usleep(NAP_MICROSECONDS);
        sched_yield();
    }
}

int MPI_Wait(MPI_Request *request, MPI_Status *status) {
    return finish(request, status);
}

int MPI_Barrier(MPI_Comm group) {
    MPI_Request request;
    int error = PMPI_Ibarrier(group, &request);
    return error == MPI_SUCCESS ? finish(&request, MPI_STATUS_IGNORE) : error;
}

int MPI_Waitall(int count, MPI_Request *requests, MPI_Status *statuses) {
    int error = MPI_SUCCESS;
    for (int i = 0; i < count && error == MPI_SUCCESS; i++) {
        error = finish(&requests[i],
                       statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[i]);
    }
    return error;
}

int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm group,
              MPI_Request *request) {
    show_checker(buffer, count, type, to);
    return PMPI_Isend(buffer, count, type, to, tag, group, request);
}

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm group) {
    MPI_Request request;
    show_checker(buffer, count, type, to);
    int error = PMPI_Isend(buffer, count, type, to, tag, group, &request);
    return error == MPI_SUCCESS ? finish(&request, MPI_STATUS_IGNORE) : error;
}

int MPI_Recv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm group,
             MPI_Status *status) {
    MPI_Request request;
    int error = PMPI_Irecv(buffer, count, type, from, tag, group, &request);
    return error == MPI_SUCCESS ? finish(&request, status) : error;
}

int MPI_Sendrecv(const void *outgoing, int outgoing_count, MPI_Datatype outgoing_type, int to,
                 int outgoing_tag, void *incoming, int incoming_count, MPI_Datatype incoming_type,
                 int from, int incoming_tag, MPI_Comm group, MPI_Status *status) {
    MPI_Request sent;
    show_checker(outgoing, outgoing_count, outgoing_type, to);
    int error = PMPI_Isend(outgoing, outgoing_count, outgoing_type, to, outgoing_tag, group, &sent);
    if (error == MPI_SUCCESS)
        error =
            MPI_Recv(incoming, incoming_count, incoming_type, from, incoming_tag, group, status);
    return error == MPI_SUCCESS ? finish(&sent, MPI_STATUS_IGNORE) : error;
}

#endif
