// A prototype of the referee's loop and the first two games' default rules in C, to show what a
// compiled one would gain. As arena does, it looks for stale output, sends `view` and `legal`, and
// times and checks each move. It has no sandbox, no options and no store, and stops at any fault.
// Usage: compiled_referee GAME GAMES BOT. It prints the moves made and the seconds taken.
#define _GNU_SOURCE
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static struct { int input; struct pollfd output; char unsent[1 << 16], *end; } bots[2];
static char legal[4096], move[256];
static long moves;
static double charged;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}
static void say(int seat, const char *text) { bots[seat].end = stpcpy(bots[seat].end, text); }
#define SAY(seat, ...) (bots[seat].end += sprintf(bots[seat].end, __VA_ARGS__))

static void exchange(int seat) {
    double started = now();
    long length = bots[seat].end - bots[seat].unsent;
    if (poll(&bots[seat].output, 1, 0) || write(bots[seat].input, bots[seat].unsent, length) != length) exit(1);
    if (poll(&bots[seat].output, 1, 1000) != 1 || (length = read(bots[seat].output.fd, move, 255)) < 6) exit(1);
    charged += now() - started;
    move[length - 1] = ' ', move[length] = 0, bots[seat].end = bots[seat].unsent;
}

// Each move in `legal` has a space before it. The answer ends with one.
static const char *ask(int seat, char *legal_end) {
    *legal_end = 0;
    say(seat, "\nlegal"), say(seat, legal), say(seat, "\ngo time=1000\n");
    exchange(seat);
    strcpy(legal_end, " ");
    if (!strstr(legal, move + 4)) exit(1);
    move[strlen(move) - 1] = 0, moves++;
    for (int to = 0; to < 2; to++) say(to, seat ? "played 1" : "played 0"), say(to, move + 4), say(to, "\n");
    return move + 5;
}

static const uint64_t LEFT = 0x0101010101010101, RIGHT = LEFT << 7, BOTTOM = 0xff, TOP = BOTTOM << 56;
static uint64_t spread(uint64_t set) {
    set |= (set & ~RIGHT) << 1 | (set & ~LEFT) >> 1;
    return set | set << 8 | set >> 8;
}
static int joins(uint64_t discs, uint64_t start, uint64_t goal) {
    for (uint64_t before = 0, set = discs & start; set != before; set = spread(before = set) & discs)
        if (set & goal) return 1;
    return 0;
}
static char *square(char *end, char before, uint64_t set) {
    return *end++ = before, *end++ = 'a' + __builtin_ctzll(set) % 8, *end++ = '1' + __builtin_ctzll(set) / 8, end;
}

static int anirac(void) {
    uint64_t discs[2] = {0, 0}, blacks[257] = {0};
    char last[8] = "", board[72] = "";
    for (int ply = 0, placed = 0; ply < 256; ply++) {
        int seat = ply % 2, repeats = 0;
        char *end = legal;
        for (int at = 0; at < 71; at++) {
            int bit = (7 - at / 9) * 8 + at % 9;
            board[at] = at % 9 == 8 ? '/' : ".BW"[(discs[0] >> bit & 1) + 2 * (discs[1] >> bit & 1)];
        }
        for (uint64_t empty = ~(discs[0] | discs[1]); empty; empty &= empty - 1) end = square(end, ' ', empty);
        for (uint64_t black = discs[0]; black; black &= black - 1)
            for (uint64_t white = spread(black & -black) & discs[1]; white; white &= white - 1)
                end = square(square(end, ' ', black), '-', white);
        SAY(seat, "view board=%s ply=%d last=%s", board, ply, last);
        strcpy(last, ask(seat, end));
        uint64_t changed = 1ULL << ((last[1] - '1') * 8 + last[0] - 'a');
        if (last[2]) discs[1 - seat] ^= changed |= 1ULL << ((last[4] - '1') * 8 + last[3] - 'a');
        else placed = ply + 1;
        discs[seat] ^= changed, blacks[ply + 1] = discs[0];
        int chains[2] = {joins(discs[0], BOTTOM, TOP), joins(discs[1], LEFT, RIGHT)};
        if (chains[0] || chains[1]) return chains[seat] ? seat : 1 - seat;
        for (int earlier = ply - 1; earlier >= placed; earlier -= 2) repeats += blacks[earlier] == discs[0];
        if (repeats == 2) break;
    }
    return 2;
}

static const char RANKS[] = "A23456789TJQK", SUITS[] = "CDHS";
static char *card(char *end, const char *before, int number) {
    return end = stpcpy(end, before), *end++ = RANKS[number % 13], *end++ = SUITS[number / 13], end;
}
#define EACH(number, set) for (uint64_t rest = set, number; rest && (number = __builtin_ctzll(rest), 1); rest &= rest - 1)
static int is_prime(uint64_t cards) {
    int total = 0;
    EACH(number, cards) total += number % 13 < 10 ? number % 13 + 1 : 0;
    for (int factor = 2; factor * factor <= total; factor++)
        if (total % factor == 0) return 0;
    return !cards || total > 1;
}

static int prime_rummy(void) {
    const uint64_t red = ((1ULL << 26) - 1) << 13;
    uint64_t hands[2] = {0, 0}, shown = 0;
    int stock[52], left = 52, pile[52], piled = 0, new = -1;
    for (int at = 0, other; at < 52; at++) other = random() % (at + 1), stock[at] = stock[other], stock[other] = at;
    while (left > 32) left--, hands[left % 2] |= 1ULL << stock[left];
    pile[piled++] = stock[--left];
    for (int turns = 0; turns < 200 && (left > 2 || new >= 0);) {
        int seat = turns % 2, count = 0;
        char *end = stpcpy(bots[seat].end, new < 0 ? "view phase=draw hand=" : "view phase=discard hand=");
        EACH(number, hands[seat]) end = card(end, count++ ? "," : "", number);
        end = stpcpy(new < 0 ? stpcpy(end, " new=") : card(end, " new=", new), " pile=");
        for (int at = 0; at < piled; at++) end = card(end, at ? "," : "", pile[at]);
        end += sprintf(end, " stock=%d shown=", left), count = 0;
        EACH(number, shown) end = card(end, (hands[0] >> number & 1 ? ",0:" : ",1:") + !count++, number);
        bots[seat].end = end + sprintf(end, " turns=%d", turns);
        if (new < 0) {
            int takes = *ask(seat, stpcpy(legal, " draw take")) == 't';
            new = takes ? pile[--piled] : stock[--left];
            hands[seat] |= 1ULL << new, shown |= (uint64_t)takes << new;
            continue;
        }
        uint64_t spare = hands[seat] & ~(shown & 1ULL << new);
        end = legal;
        EACH(number, spare) end = card(end, " discard:", number);
        EACH(number, spare) {
            uint64_t kept = hands[seat] ^ 1ULL << number;
            if (is_prime(kept & red) && is_prime(kept & ~red)) end = card(end, " out:", number);
        }
        const char *chosen = ask(seat, end), *name = strchr(chosen, ':') + 1;
        if (*chosen == 'o') return seat;
        int number = pile[piled++] = strchr(RANKS, name[0]) - RANKS + 13 * (strchr(SUITS, name[1]) - SUITS);
        hands[seat] ^= 1ULL << number, shown &= ~(1ULL << number), new = -1, turns++;
    }
    return 2;
}

int main(int count, char **words) {
    for (int seat = 0, down[2], up[2]; seat < 2; seat++) {
        if (count != 4 || pipe(down) || pipe(up)) return 2;
        if (!fork()) return close(down[1]), dup2(down[0], 0), dup2(up[1], 1), execl(words[3], words[3], NULL);
        bots[seat].input = down[1], bots[seat].output = (struct pollfd){up[0], POLLIN, 0};
        bots[seat].end = stpcpy(bots[seat].unsent, "arena 1\n");
        exchange(seat);
    }
    double started = now();
    for (int games = atoi(words[2]); games; games--) {
        for (int seat = 0; seat < 2; seat++) SAY(seat, "game %s seat=%d players=2 seed=%ld\n", words[1], seat, random());
        int winner = strcmp(words[1], "anirac") ? prime_rummy() : anirac();
        for (int seat = 0; seat < 2; seat++) say(seat, (char *[]){"result 1 0\n", "result 0 1\n", "result 0.5 0.5\n"}[winner]);
    }
    printf("%ld %f\n", moves, now() - started);
}
