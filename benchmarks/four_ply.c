// A yardstick for Anirac as written: a full four-ply search on the difference of shortest paths.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef uint64_t Set;
static const Set LEFT = 0x0101010101010101, RIGHT = 0x8080808080808080;
static const Set START[2] = {0xff, 0x0101010101010101}, GOAL[2] = {0xffULL << 56, 0x8080808080808080};

static Set spread(Set set) {
    set |= (set & ~RIGHT) << 1 | (set & ~LEFT) >> 1;
    return set | set << 8 | set >> 8;
}

static int distance(int colour, Set own, Set other) {
    Set reached = own & START[colour], grown;
    for (int placed = 0;; placed++, reached = grown) {
        while ((grown = reached | (spread(reached) & own)) != reached) reached = grown;
        if (reached & GOAL[colour]) return placed;
        if ((grown = (spread(reached) | START[colour]) & ~other) == reached) return 64;
    }
}

static int search(int seat, Set own, Set other, int depth, int alpha, int beta);

// For `seat`, which changes one empty square or two discs.
static int value_of(Set move, int seat, Set own, Set other, int depth, int alpha, int beta) {
    return -search(!seat, move & move - 1 ? other ^ move : other, own ^ move, depth, -beta, -alpha);
}

static int search(int seat, Set own, Set other, int depth, int alpha, int beta) {
    int mine = distance(seat, own, other), theirs = distance(!seat, other, own);
    if (!theirs || !mine) return theirs ? 1000 + depth : -1000 - depth;
    if (!depth) return theirs - mine;
    for (Set square = 1; square && alpha < beta; square <<= 1) {
        Set mates = square & own ? spread(square) & other : square & ~other;
        for (; mates && alpha < beta; mates &= mates - 1) {
            int value = value_of(square | (mates & -mates), seat, own, other, depth - 1, alpha, beta);
            if (value > alpha) alpha = value;
        }
    }
    return alpha;
}

static Set square_of(const char *name) { return 1ULL << ((name[1] - '1') * 8 + name[0] - 'a'); }

int main(void) {
    char line[4096], *moves[512];
    Set discs[2];
    int seat = 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    while (fgets(line, sizeof line, stdin)) {
        static char best[8];
        if (!strncmp(line, "arena ", 6)) puts("ready");
        if (!strncmp(line, "go ", 3)) printf("move %s\n", best);
        if (!strncmp(line, "game ", 5)) {
            seat = atoi(strstr(line, " seat=") + 6);
            srand(atoi(strstr(line, " seed=") + 6));
        } else if (!strncmp(line, "view ", 5)) {
            char *board = strstr(line, "board=") + 6;
            discs[0] = discs[1] = 0;
            for (int square = 0; square < 64; square++) {
                char disc = board[(7 - square / 8) * 9 + square % 8];
                if (disc != '.') discs[disc == 'W'] |= 1ULL << square;
            }
        } else if (!strncmp(line, "legal ", 6)) {
            int count = 0, alpha = -9999;
            for (char *move = strtok(line + 6, " \n"); move; move = strtok(NULL, " \n")) moves[count++] = move;
            while (count) {
                int pick = rand() % count;
                char *move = moves[pick];
                moves[pick] = moves[--count];
                Set squares = square_of(move) | (move[2] ? square_of(move + 3) : 0);
                int value = value_of(squares, seat, discs[seat], discs[!seat], 3, alpha, 9999);
                if (value > alpha) alpha = value, strcpy(best, move);
            }
        }
    }
    return 0;
}
