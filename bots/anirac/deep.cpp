// A bot for anirac. It shows what a compiled bot can do, in one file and without the SDK.
//
// It is a principal-variation search on bit boards. A position is judged by the two sides' shortest
// routes: how long they are, how wide, and how many of their discs a flip could take away.
// Each weight below is also an option, as in `--tempo 40`, for `arena tune`.

#include <algorithm>
#include <bitset>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

using Clock = std::chrono::steady_clock;
using Keys = std::map<std::string, std::string>;

const int WIN = 30000, PER_DISC = 100, MAX_SQUARES = 19 * 19, MAX_HEIGHT = 60;
int narrowness = 1, exposure = 11, tempo = 298, draw = 130, width = 16;

// A set of squares has bit `rank * size + file`. Boards of up to 8 by 8 fit in one word.
using Small = uint64_t;
using Large = std::bitset<MAX_SQUARES>;
bool any(Small set) { return set; }
bool any(const Large &set) { return set.any(); }
int count(const Large &set) { return set.count(); }
int count(Small set) {  // Without a flag for the processor, the compiler's own is a slow call.
    set -= set >> 1 & 0x5555555555555555;
    set = (set & 0x3333333333333333) + (set >> 2 & 0x3333333333333333);
    return ((set + (set >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
}
int lowest(Small set) { return __builtin_ctzll(set); }
int lowest(const Large &set) {
    for (int skipped = 0;; skipped += 64)
        if (Small word = (set >> skipped & Large(~Small(0))).to_ullong()) return skipped + lowest(word);
}
uint64_t mix(uint64_t bits) {
    bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15;
    return bits ^ bits >> 32;
}

struct Move {  // A placement has one square twice, and a flip has the lower one first.
    short first, second;
    bool operator==(Move other) const { return first == other.first && second == other.second; }
};
const Move NONE = {-1, -1}, SWAP = {-2, -2};

struct Known {
    uint64_t key;
    Move move;
    short value;
    signed char depth, bound;  // The value is at least (1), at most (-1) or exactly (0) so.
};
// Made before `ready`, since that takes milliseconds. Each game has keys of its own.
std::vector<Known> known(1 << 18);

template <class Set> class Bot {
    struct Position {
        Set discs[2];
        uint64_t key;
        int seat, ply;
        Move last;
    };
    struct Route {
        int length;  // Discs still to place.
        int flaws;
        Set squares;  // Of all the shortest routes, with their discs.
    };
    struct Survey {
        Route routes[2];
        int value;  // For the seat to move.
    };
    struct Option {
        Move move;
        int merit;
        bool operator<(const Option &other) const { return merit > other.merit; }
    };

    int size, own_seat;
    bool has_ko, has_swap, flips_diagonally;
    uint64_t seed;
    Set full{}, not_left{}, not_right{}, start[2]{}, goal[2]{};
    std::vector<Position> line;  // The game so far, and then the search's own moves.
    std::vector<int> cutoffs;
    std::vector<Option> options_at[MAX_HEIGHT + 1];
    Clock::time_point deadline;
    long nodes;
    bool is_late;

    static Set bit(int square) { return Set(1) << square; }
    Set beside(Set set) const { return set | (set & not_right) << 1 | (set & not_left) >> 1; }
    Set spread(Set set) const {
        Set row = beside(set);
        return (row | row << size | row >> size) & full;
    }
    Set within_a_flip(Set set) const {
        return flips_diagonally ? spread(set) : (beside(set) | set << size | set >> size) & full;
    }
    Set joined(Set seeds, Set discs) const {
        for (Set grown; (grown = seeds | (spread(seeds) & discs)) != seeds;) seeds = grown;
        return seeds;
    }

    Route route(int colour, Set own, Set other) const {
        Set empty = full & ~(own | other), layers[40], reached = joined(own & start[colour], own);
        Route found{0, 0, Set()};
        for (layers[0] = reached; !any(reached & goal[colour]); reached |= layers[found.length]) {
            Set placed = (spread(reached) | start[colour]) & empty & ~reached;
            if (!any(placed) || found.length == 2 * size) return {size + 2, 0, Set()};
            layers[++found.length] = joined(placed, own & ~reached);
        }
        Set ahead = goal[colour];
        for (int step = found.length; step >= 0; step--) {
            Set discs = layers[step] & own;
            discs = any(ahead & discs) ? joined(ahead & discs, discs) : Set();
            Set choices = (ahead | spread(discs)) & layers[step] & empty;
            found.squares |= choices | discs;
            if (any(choices)) found.flaws += narrowness * 12 / count(choices);
            ahead = spread(choices);
        }
        found.flaws += exposure * count(found.squares & own & within_a_flip(other));
        return found;
    }

    Survey survey(const Position &at) {
        if (++nodes % 256 == 0 && Clock::now() > deadline) is_late = true;
        Survey seen{{route(0, at.discs[0], at.discs[1]), route(1, at.discs[1], at.discs[0])}, 0};
        const Route &own = seen.routes[at.seat], &other = seen.routes[1 - at.seat];
        if (!other.length) seen.value = at.ply - WIN;
        else if (own.length < 2) seen.value = WIN - at.ply - own.length;
        else seen.value = PER_DISC * (other.length - own.length) + other.flaws - own.flaws + tempo +
                          int(at.key >> 61) - 4;  // A little noise, so that games differ.
        return seen;
    }

    void toggle(Position &at, int colour, int square) const {
        at.discs[colour] ^= bit(square);
        at.key ^= mix(seed + 2 * square + colour);
    }
    Position after(Position at, Move move) const {
        if (move == SWAP) {
            int square = lowest(at.discs[0]);
            toggle(at, 0, square);
            toggle(at, 1, square % size * size + square / size);
        } else if (move.first == move.second) {
            toggle(at, at.seat, move.first);
        } else {
            for (int colour : {0, 1}) toggle(at, colour, move.first), toggle(at, colour, move.second);
        }
        return {{at.discs[0], at.discs[1]}, ~at.key, 1 - at.seat, at.ply + 1, move};
    }

    // Placements on `places`, and flips of the opponent's discs on `targets`.
    void list_moves(const Position &at, Set places, Set targets, std::vector<Option> &options) const {
        Set own = at.discs[at.seat], other = at.discs[1 - at.seat];
        options.clear();
        for (places &= full & ~(own | other); any(places); places ^= bit(lowest(places)))
            options.push_back({{short(lowest(places)), short(lowest(places))}, 0});
        for (targets &= other; any(targets); targets ^= bit(lowest(targets))) {
            short target = lowest(targets);
            for (Set mates = within_a_flip(bit(target)) & own; any(mates); mates ^= bit(lowest(mates))) {
                short mate = lowest(mates);
                Move flip = {std::min(mate, target), std::max(mate, target)};
                if (!(has_ko && flip == at.last)) options.push_back({flip, 0});
            }
        }
        if (has_swap && at.ply == 1) options.push_back({SWAP, 0});
    }

    int &cutoffs_of(int seat, Move move) {
        return cutoffs[((move.first + 2) * (size * size + 2) + move.second + 2) * 2 + seat];
    }
    bool repeats(const Position &at) const {
        for (int back = line.size() - 1; back >= 0; back--) {
            if (line[back].key == at.key) return true;
            if (line[back].last.first == line[back].last.second) break;  // A disc was added here.
        }
        return false;
    }

    int search(const Position &at, int depth, int height, int alpha, int beta, Move *chosen = nullptr) {
        Survey seen = survey(at);
        if (height && std::abs(seen.value) > WIN / 2) return seen.value;
        // A draw in hand is worth much, and more the later it comes: meanwhile the opponent may slip.
        if (height && repeats(at)) return (at.seat == own_seat ? 1 : -1) * (draw + 12 * std::min(height, 10));
        bool must_defend = seen.routes[1 - at.seat].length == 1;
        if (height == MAX_HEIGHT || depth <= -2 * must_defend) return seen.value - 2 * PER_DISC * must_defend;

        Known &entry = known[at.key % known.size()];
        Move hint = entry.key == at.key ? entry.move : NONE;
        if (height && entry.key == at.key && entry.depth >= depth &&
            (entry.bound == 0 || (entry.bound > 0 ? entry.value >= beta : entry.value <= alpha)))
            return entry.value;

        // Near the leaves only moves on a route are tried. Elsewhere each gets a first look.
        std::vector<Option> &options = options_at[height];
        Set own = seen.routes[at.seat].squares, other = seen.routes[1 - at.seat].squares;
        bool looks_first = depth > 1 || !height;
        if (looks_first) list_moves(at, full, full, options);
        else list_moves(at, must_defend ? other : own | other, other | spread(own), options);
        if (options.empty()) return seen.value;
        for (Option &option : options) {
            int habit = cutoffs_of(at.seat, option.move);
            option.merit = option.move == hint ? 2 * WIN
                           : looks_first       ? std::min(habit / 8, 30) - survey(after(at, option.move)).value
                                               : std::min(habit, WIN);
        }
        std::sort(options.begin(), options.end());

        int best = -WIN, floor = alpha, tried = 0;
        Move best_move = options[0].move;
        line.push_back(at);
        for (const Option &option : options) {
            bool is_unlikely = looks_first && height && tried >= width + 2 * depth;
            if (is_unlikely && best > -WIN / 2) break;
            Position next = after(at, option.move);
            int less = depth < 3 || tried < 3 ? 0 : depth > 4 && tried > width ? 2 : 1, value = WIN;
            if (tried++) value = -search(next, depth - 1 - less, height + 1, -alpha - 1, -alpha);
            if (value > alpha && (tried == 1 || less || value < beta))
                value = -search(next, depth - 1, height + 1, -beta, -alpha);
            if (is_late) break;
            if (value > best) best = value, best_move = option.move;
            if ((alpha = std::max(alpha, best)) >= beta) {
                cutoffs_of(at.seat, option.move) += std::max(1, depth * depth);
                break;
            }
        }
        line.pop_back();
        if (chosen) *chosen = best_move;  // The last best goes first, so a part of a pass still counts.
        if (!is_late)
            entry = {at.key, best_move, short(best), (signed char)depth,
                     (signed char)(best >= beta ? 1 : best <= floor ? -1 : 0)};
        return best;
    }

    std::string name(int square) const { return char('a' + square % size) + std::to_string(square / size + 1); }
    short square(const std::string &name) const { return (std::stoi(name.substr(1)) - 1) * size + name[0] - 'a'; }

    Position now;

  public:
    explicit Bot(Keys keys)
        : size(std::stoi(keys["size"])), own_seat(std::stoi(keys["seat"])), has_ko(keys["ko"] == "true"),
          has_swap(keys["swap"] == "true"), flips_diagonally(keys["flips"] == "any"),
          seed(mix(std::stoull(keys["seed"]) + 1)), now{{}, seed, 0, 0, NONE} {
        for (int square = 0; square < size * size; square++) {
            int along[2] = {square / size, square % size};
            full |= bit(square);
            for (int colour : {0, 1}) {
                if (along[colour] == 0) start[colour] |= bit(square);
                if (along[colour] == size - 1) goal[colour] |= bit(square);
            }
        }
        not_left = full & ~start[1], not_right = full & ~goal[1];
    }

    void hear(const std::string &move) {
        size_t dash = move.find('-');  // Without one, both squares are the whole text.
        Move heard = move == "swap" ? SWAP : Move{square(move), square(move.substr(dash + 1))};
        if (heard.first > heard.second) std::swap(heard.first, heard.second);  // arena goes by file.
        line.push_back(now);
        now = after(now, heard);
    }

    void answer(Clock::time_point until) {
        deadline = until, nodes = 0, is_late = false;
        cutoffs.assign(2 * (size * size + 2) * (size * size + 2), 0);
        Move best = NONE;
        int value = 0, depth = 0;
        while (!is_late && std::abs(value) < WIN / 2 && depth < 40) {
            int found = search(now, depth + 1, 0, -WIN, WIN, &best);
            if (!is_late) value = found, depth++;
        }
        std::string move = best == SWAP ? "swap" : name(best.first);
        if (best.first != best.second) move += "-" + name(best.second);
        int plies = WIN - std::abs(value) - now.ply;
        if (std::abs(value) < WIN / 2) std::printf("info depth %d score cp %d\n", depth, value);
        else std::printf("info depth %d score mate %d\n", depth, (value > 0 ? 1 : -1) * ((plies + 1) / 2));
        std::printf("move %s\n", move.c_str());
        std::fflush(stdout);
    }
};

Keys read_keys(std::istream &words) {
    Keys keys;
    for (std::string word; words >> word;) keys[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
    return keys;
}

template <class Set> void play_game(const Keys &game) {
    Bot<Set> bot(game);
    for (std::string text, word; word != "result" && std::getline(std::cin, text);) {
        Clock::time_point heard = Clock::now();
        std::istringstream words(text);
        words >> word;
        if (word == "played" && words >> text >> text) bot.hear(text);
        if (word == "go") {
            Keys clock = read_keys(words);
            double left = std::stod(clock["time"]), share = left;
            if (clock.count("increment")) share = std::min(left, left / 20 + std::stod(clock["increment"]));
            bot.answer(heard + std::chrono::microseconds(long(750 * share)));
        }
    }
}

int main(int argc, char **argv) {
    std::map<std::string, int *> weights = {{"--narrowness", &narrowness}, {"--exposure", &exposure},
                                            {"--tempo", &tempo}, {"--draw", &draw}, {"--width", &width}};
    for (int at = 1; at < argc; at += 2) {
        if (!weights.count(argv[at]) || at + 1 == argc) return std::cerr << "unknown option " << argv[at] << "\n", 2;
        *weights[argv[at]] = std::stoi(argv[at + 1]);
    }
    for (std::string text, word; word != "quit" && std::getline(std::cin, text);) {
        std::istringstream words(text);
        words >> word;
        if (word == "arena") std::cout << "ready skip=view,legal" << std::endl;
        if (word == "game") {
            Keys game = read_keys(words);
            std::stoi(game["size"]) <= 8 ? play_game<Small>(game) : play_game<Large>(game);
        }
    }
}
