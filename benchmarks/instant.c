// An instant bot: it reads `legal` and picks at random, but goes out whenever it can.
// `--ready WORDS` adds to its greeting, and `--think MS` makes it compute before each answer.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static unsigned long long state = 1;

static unsigned below(unsigned limit) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (state >> 33) % limit;
}

static double computed(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

int main(int count, char **words) {
    double think = count > 2 && !strcmp(words[1], "--think") ? atof(words[2]) : 0;
    char *wishes = count > 2 && !strcmp(words[1], "--ready") ? words[2] : "";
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
            if (think)
                for (double until = computed() + think; computed() < until;) continue;
            if (write(1, answer, length + 6) < 0) break;
        } else if (!strncmp(line, "game ", 5)) {
            state = atol(strstr(line, " seed=") + 6);
        } else if (!strncmp(line, "arena ", 6)) {
            if (dprintf(1, "ready %s\n", wishes) < 0) break;
        }
    }
    return 0;
}
