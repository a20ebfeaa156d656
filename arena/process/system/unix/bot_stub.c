/* This is bot_stub.py in C, for a machine with a compiler. It starts in a tenth of the time. */

#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int main(int count, char **words) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    strncpy(address.sun_path, words[1], sizeof address.sun_path - 1);

    /* The request is the seat and any arguments, with a NUL between each two. */
    struct iovec request[count];
    for (int index = 2; index < count; index++)
        request[index - 2] = (struct iovec){words[index], strlen(words[index]) + (index < count - 1)};

    int streams[] = {STDIN_FILENO, STDOUT_FILENO};
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof streams)] = {0};
    struct msghdr message = {
        .msg_iov = request,
        .msg_iovlen = count - 2,
        .msg_control = control,
        .msg_controllen = sizeof control,
    };
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    header->cmsg_len = CMSG_LEN(sizeof streams);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(header), streams, sizeof streams);

    unsigned char status;
    int worker = socket(AF_UNIX, SOCK_STREAM, 0);
    if (connect(worker, (struct sockaddr *)&address, sizeof address) < 0
        || sendmsg(worker, &message, 0) < 0 || read(worker, &status, 1) != 1)
        return 1; /* The game is over. */
    return status;
}
