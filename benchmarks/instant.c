// An instant bot: it reads `legal` and picks at random, but goes out whenever it can.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static unsigned long long state = 1;

static unsigned below(unsigned limit) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (state >> 33) % limit;
}

int main(void) {
    static char line[1 << 16], answer[64] = "move ";
    static char *moves[1 << 14];
    size_t length = 0;
    while (fgets(line, sizeof line, stdin)) {
        if (!strncmp(line, "legal ", 6)) {
            unsigned count = 0;
            for (char *at = line, *end = line + strlen(line); at < end; at++) {
                moves[count] = at + 1;
                count += *at == ' ';
            }
            char *move = *moves[count - 1] == 'o' ? moves[count - 1] : moves[below(count)];
            length = strcspn(move, " \n");
            memcpy(answer + 5, move, length);
            answer[5 + length] = '\n';
        } else if (!strncmp(line, "go ", 3)) {
            if (write(1, answer, length + 6) < 0) break;
        } else if (!strncmp(line, "game ", 5)) {
            state = atol(strstr(line, " seed=") + 6);
        } else if (!strncmp(line, "arena ", 6)) {
            if (write(1, "ready\n", 6) < 0) break;
        }
    }
    return 0;
}
