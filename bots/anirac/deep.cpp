// A bot for anirac. It shows what a compiled bot can do, in one file and without the SDK.
//
// It looks ahead with a principal-variation search, a form of alpha-beta, one ply deeper each time
// until its time is up. Positions are bit boards, and a transposition table remembers results.
//
// A position is judged by the two sides' shortest routes between their edges: how many discs they
// lack, how narrow they are, and how many of their discs a flip could take away.

#include <algorithm>
#include <bitset>
#include <chrono>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

using Clock = std::chrono::steady_clock;
using Fields = std::map<std::string, std::string>;  // The `key=value` words of a line from arena.

const int WIN = 30000;     // The value of a win, less one for each ply that it takes.
const int PER_DISC = 100;  // The value of needing one disc fewer than the opponent.
const int MAX_SQUARES = 19 * 19;
const int MAX_HEIGHT = 60;  // The most plies that a line of the search may have.

// Each of these weights is also an option, as in `--tempo 40`, for `arena tune`.
int narrowness = 1;  // The cost of a step of a route that has few squares to choose from.
int exposure = 11;   // The cost of each disc on a route that the opponent could flip.
int tempo = 298;     // The value of being the side to move.
int draw = 130;      // The value to this bot of repeating a position.
int width = 16;      // About how many moves are searched in a position below the root.

// `--nodes` caps the positions that are judged for a move, so that a slow machine plays no worse.
int most_nodes = INT_MAX;

// A set of squares has bit `rank * size + file`. Boards of up to 8 by 8 fit in one word.
using SmallSet = uint64_t;
using LargeSet = std::bitset<MAX_SQUARES>;

bool any(SmallSet set) { return set; }
bool any(const LargeSet &set) { return set.any(); }

// Count the squares. Without a flag for the processor, the compiler's own count is a slow call.
int count(SmallSet set) {
    set -= set >> 1 & 0x5555555555555555;
    set = (set & 0x3333333333333333) + (set >> 2 & 0x3333333333333333);
    return ((set + (set >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
}
int count(const LargeSet &set) { return set.count(); }

// Return the lowest-numbered square of a set, which must not be empty.
int lowest(SmallSet set) { return __builtin_ctzll(set); }
int lowest(const LargeSet &set) {
    for (int skipped = 0;; skipped += 64) {
        SmallSet word = (set >> skipped & LargeSet(~SmallSet(0))).to_ullong();
        if (word) return skipped + lowest(word);
    }
}

// Scramble a number, to make the random-looking keys that Zobrist hashing needs.
uint64_t mix(uint64_t bits) {
    bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15;
    return bits ^ bits >> 32;
}

// A move is two squares. A placement has one square twice, and a flip has the lower one first.
struct Move {
    short first, second;
    bool operator==(Move other) const { return first == other.first && second == other.second; }
};
const Move NONE = {-1, -1}, SWAP = {-2, -2};

// A search that is cut off learns only a bound on a position's value.
enum Bound : signed char { AT_MOST = -1, EXACT = 0, AT_LEAST = 1 };

// An entry of the transposition table holds what an earlier search found for one position.
struct Entry {
    uint64_t key;
    Move best_move;
    short value;
    signed char depth;
    Bound bound;

    // Return whether this entry makes a new search of its position needless.
    bool settles(int wanted_depth, int alpha, int beta) const {
        if (depth < wanted_depth) return false;
        if (bound == EXACT) return true;
        return bound == AT_LEAST ? value >= beta : value <= alpha;
    }
};
// The table is made before `ready`, since that takes milliseconds. It is never cleared, because
// each game has keys of its own.
std::vector<Entry> transpositions(1 << 18);

// A Bot plays one game. `Set` is the type for a set of squares on that game's board.
template <class Set> class Bot {
    struct Position {
        Set discs[2];  // Black's discs, and White's.
        uint64_t key;  // The hash of the discs and the seat to move.
        int seat, ply;
        Move last;
    };
    // A Route sums up all of one colour's shortest ways to complete a chain.
    struct Route {
        int length;   // The number of discs still to place.
        int flaws;    // The cost of being narrow and open to flips.
        Set squares;  // The squares of all those ways, with the discs that they use.
    };
    struct Evaluation {
        Route routes[2];  // Black's route, and White's.
        int value;        // The position's value to the seat to move.
    };
    // Candidates sort with the most promising first.
    struct Candidate {
        Move move;
        int merit;
        bool operator<(const Candidate &other) const { return merit > other.merit; }
    };

    int size, own_seat;
    bool has_ko, has_swap, flips_diagonally;
    uint64_t seed;
    Set full{}, not_left{}, not_right{};  // All squares, and all but those of one edge.
    Set start[2]{}, goal[2]{};            // The two edges that each colour must join.
    std::vector<Position> line;  // The positions of the game so far, and then of the search.
    std::vector<int> cutoffs;    // The history heuristic: how well each move has refuted others.
    std::vector<Candidate> candidates_at[MAX_HEIGHT + 1];  // A list for each height, to reuse.
    Clock::time_point deadline;
    long nodes;
    bool is_late;
    Position current;

    static Set bit(int square) { return Set(1) << square; }

    // Return the squares together with those to their left and right.
    Set beside(Set set) const { return set | (set & not_right) << 1 | (set & not_left) >> 1; }

    // Return the squares together with all eight neighbours of each.
    Set spread(Set set) const {
        Set row = beside(set);
        return (row | row << size | row >> size) & full;
    }

    // Return the squares together with all that the rules let them be flipped with.
    Set within_a_flip(Set set) const {
        return flips_diagonally ? spread(set) : (beside(set) | set << size | set >> size) & full;
    }

    // Return `seeds` together with all of `discs` that are chained to them.
    Set joined(Set seeds, Set discs) const {
        while (true) {
            Set grown = seeds | (spread(seeds) & discs);
            if (grown == seeds) return seeds;
            seeds = grown;
        }
    }

    // Find the shortest routes of `colour`, whose discs are `own`, by breadth-first search.
    Route find_route(int colour, Set own, Set opposing) const {
        Set empty = full & ~(own | opposing);
        Route route{0, 0, Set()};
        // Layer n holds the squares that are first reached by placing n discs.
        Set layers[40];
        Set reached = layers[0] = joined(own & start[colour], own);
        while (!any(reached & goal[colour])) {
            Set placed = (spread(reached) | start[colour]) & empty & ~reached;
            if (!any(placed) || route.length == 2 * size) return {size + 2, 0, Set()};  // Cut off.
            layers[++route.length] = joined(placed, own & ~reached);
            reached |= layers[route.length];
        }
        // Going back from the goal keeps only the squares that lead to it.
        Set ahead = goal[colour];
        for (int step = route.length; step >= 0; step--) {
            Set discs = layers[step] & own;
            discs = any(ahead & discs) ? joined(ahead & discs, discs) : Set();
            Set choices = (ahead | spread(discs)) & layers[step] & empty;
            route.squares |= choices | discs;
            if (any(choices)) route.flaws += narrowness * 12 / count(choices);
            ahead = spread(choices);
        }
        route.flaws += exposure * count(route.squares & own & within_a_flip(opposing));
        return route;
    }

    // Judge a position without looking ahead. Every so often, also check the clock.
    Evaluation evaluate(const Position &position) {
        if (++nodes % 256 == 0 && Clock::now() > deadline) is_late = true;
        if (nodes > most_nodes) is_late = true;
        const Set &black = position.discs[0], &white = position.discs[1];
        Evaluation evaluation{{find_route(0, black, white), find_route(1, white, black)}, 0};
        const Route &own = evaluation.routes[position.seat];
        const Route &opposing = evaluation.routes[1 - position.seat];
        if (opposing.length == 0) {
            evaluation.value = position.ply - WIN;
        } else if (own.length < 2) {
            evaluation.value = WIN - position.ply - own.length;
        } else {
            int lead = PER_DISC * (opposing.length - own.length) + opposing.flaws - own.flaws;
            int noise = int(position.key >> 61) - 4;  // This makes games differ.
            evaluation.value = lead + tempo + noise;
        }
        return evaluation;
    }

    // Add a disc of this colour to the square, or remove the one that is there.
    void toggle(Position &position, int colour, int square) const {
        position.discs[colour] ^= bit(square);
        position.key ^= mix(seed + 2 * square + colour);
    }

    // Return the position that follows a move.
    Position after(Position position, Move move) const {
        if (move == SWAP) {
            int square = lowest(position.discs[0]);
            toggle(position, 0, square);
            toggle(position, 1, square % size * size + square / size);
        } else if (move.first == move.second) {
            toggle(position, position.seat, move.first);
        } else {
            for (int colour : {0, 1}) {
                toggle(position, colour, move.first);
                toggle(position, colour, move.second);
            }
        }
        return {{position.discs[0], position.discs[1]},
                ~position.key, 1 - position.seat, position.ply + 1, move};
    }

    // List the legal placements on `places`, flips of the opponent's discs on `targets`, and swap.
    void list_moves(const Position &position, Set places, Set targets,
                    std::vector<Candidate> &candidates) const {
        Set own = position.discs[position.seat], opposing = position.discs[1 - position.seat];
        candidates.clear();
        for (places &= full & ~(own | opposing); any(places); places ^= bit(lowest(places))) {
            short square = lowest(places);
            candidates.push_back({{square, square}, 0});
        }
        for (targets &= opposing; any(targets); targets ^= bit(lowest(targets))) {
            short target = lowest(targets);
            Set partners = within_a_flip(bit(target)) & own;
            for (; any(partners); partners ^= bit(lowest(partners))) {
                short partner = lowest(partners);
                Move flip = {std::min(partner, target), std::max(partner, target)};
                if (!(has_ko && flip == position.last)) candidates.push_back({flip, 0});
            }
        }
        if (has_swap && position.ply == 1) candidates.push_back({SWAP, 0});
    }

    // Return a move's counter in `cutoffs`. Adding 2 makes room for SWAP's negative squares.
    int &cutoffs_of(int seat, Move move) {
        return cutoffs[((move.first + 2) * (size * size + 2) + move.second + 2) * 2 + seat];
    }

    // Return whether a position has come up before, in the game or in the line being searched.
    bool repeats(const Position &position) const {
        for (int back = line.size() - 1; back >= 0; back--) {
            if (line[back].key == position.key) return true;
            // A disc was added here, so no earlier position can come back.
            if (line[back].last.first == line[back].last.second) break;
        }
        return false;
    }

    // Sort the moves, with the `hint` from an earlier search first. The rest go by their cutoffs
    // and, if `evaluates_each`, mainly by the positions that they lead to.
    void order_moves(const Position &position, Move hint, bool evaluates_each,
                     std::vector<Candidate> &candidates) {
        for (Candidate &candidate : candidates) {
            int history = cutoffs_of(position.seat, candidate.move);
            if (candidate.move == hint) {
                candidate.merit = 2 * WIN;
            } else if (evaluates_each) {
                int value = -evaluate(after(position, candidate.move)).value;
                candidate.merit = value + std::min(history / 8, 30);
            } else {
                candidate.merit = std::min(history, WIN);
            }
        }
        std::sort(candidates.begin(), candidates.end());
    }

    // Return how many plies less deeply to search a move, when so many were `tried` before it.
    static int late_move_reduction(int depth, int tried) {
        if (depth < 3 || tried < 3) return 0;
        return depth > 4 && tried > width ? 2 : 1;
    }

    // Return a position's value to the seat to move, looking `depth` plies ahead. `height` is the
    // number of plies from the root. Only values between `alpha` and `beta` need to be exact.
    // The best move is put in `chosen`, if that is given.
    int search(const Position &position, int depth, int height, int alpha, int beta,
               Move *chosen = nullptr) {
        Evaluation evaluation = evaluate(position);
        bool is_root = height == 0;
        if (!is_root && std::abs(evaluation.value) > WIN / 2) return evaluation.value;
        if (!is_root && repeats(position)) {
            // A draw in hand is worth more the later it comes, since the opponent may slip first.
            int value = draw + 12 * std::min(height, 10);
            return position.seat == own_seat ? value : -value;
        }
        // A threat to win at once is followed for up to two more plies.
        bool must_defend = evaluation.routes[1 - position.seat].length == 1;
        if (height == MAX_HEIGHT || depth <= (must_defend ? -2 : 0))
            return must_defend ? evaluation.value - 2 * PER_DISC : evaluation.value;

        Entry &entry = transpositions[position.key % transpositions.size()];
        bool is_known = entry.key == position.key;
        if (!is_root && is_known && entry.settles(depth, alpha, beta)) return entry.value;

        // Near the leaves only moves on a route are tried. Elsewhere every move is evaluated.
        std::vector<Candidate> &candidates = candidates_at[height];
        bool evaluates_each = depth > 1 || is_root;
        if (evaluates_each) {
            list_moves(position, full, full, candidates);
        } else {
            Set own = evaluation.routes[position.seat].squares;
            Set opposing = evaluation.routes[1 - position.seat].squares;
            Set places = must_defend ? opposing : own | opposing;
            list_moves(position, places, opposing | spread(own), candidates);
        }
        if (candidates.empty()) return evaluation.value;
        order_moves(position, is_known ? entry.best_move : NONE, evaluates_each, candidates);

        int best = -WIN, first_alpha = alpha, tried = 0;
        Move best_move = candidates[0].move;
        line.push_back(position);
        for (const Candidate &candidate : candidates) {
            bool is_unlikely = evaluates_each && !is_root && tried >= width + 2 * depth;
            if (is_unlikely && best > -WIN / 2) break;
            Position next = after(position, candidate.move);
            // A later move first gets a quick search, which asks only whether it beats alpha.
            int reduction = late_move_reduction(depth, tried);
            int value = WIN;
            if (tried > 0)
                value = -search(next, depth - 1 - reduction, height + 1, -alpha - 1, -alpha);
            if (value > alpha && (tried == 0 || reduction > 0 || value < beta))
                value = -search(next, depth - 1, height + 1, -beta, -alpha);
            tried++;
            if (is_late) break;
            if (value > best) {
                best = value;
                best_move = candidate.move;
            }
            alpha = std::max(alpha, best);
            if (alpha >= beta) {
                cutoffs_of(position.seat, candidate.move) += std::max(1, depth * depth);
                break;
            }
        }
        line.pop_back();
        // The last search's best move was tried first, so even an unfinished search may choose.
        if (chosen) *chosen = best_move;
        if (!is_late) {
            Bound bound = EXACT;
            if (best >= beta) bound = AT_LEAST;
            else if (best <= first_alpha) bound = AT_MOST;
            entry = {position.key, best_move, short(best), (signed char)depth, bound};
        }
        return best;
    }

    // Return a square's name, such as d4.
    std::string name_of(int square) const {
        return char('a' + square % size) + std::to_string(square / size + 1);
    }

    // Return the square whose name begins this text.
    short square_of(const std::string &text) const {
        return (std::stoi(text.substr(1)) - 1) * size + text[0] - 'a';
    }

  public:
    // `game` holds the fields of arena's `game` line: the seat, the seed and the rules.
    explicit Bot(Fields game)
        : size(std::stoi(game["size"])), own_seat(std::stoi(game["seat"])),
          has_ko(game["ko"] == "true"), has_swap(game["swap"] == "true"),
          flips_diagonally(game["flips"] == "any"), seed(mix(std::stoull(game["seed"]) + 1)),
          current{{}, seed, 0, 0, NONE} {
        for (int square = 0; square < size * size; square++) {
            int progress[2] = {square / size, square % size};  // Black goes by rank, White by file.
            full |= bit(square);
            for (int colour : {0, 1}) {
                if (progress[colour] == 0) start[colour] |= bit(square);
                if (progress[colour] == size - 1) goal[colour] |= bit(square);
            }
        }
        not_left = full & ~start[1];
        not_right = full & ~goal[1];
    }

    // Take in a move that either seat has played.
    void hear(const std::string &text) {
        Move move = SWAP;
        if (text != "swap") {
            size_t dash = text.find('-');
            short first = square_of(text);
            short second = dash == std::string::npos ? first : square_of(text.substr(dash + 1));
            move = {std::min(first, second), std::max(first, second)};
        }
        line.push_back(current);
        current = after(current, move);
    }

    // Search ever deeper until the given time, and then print the best move and its score.
    void answer(Clock::time_point until) {
        deadline = until;
        nodes = 0;
        is_late = false;
        cutoffs.assign(2 * (size * size + 2) * (size * size + 2), 0);
        Move best = NONE;
        int value = 0, depth = 0;
        while (!is_late && std::abs(value) < WIN / 2 && depth < 40) {
            int deeper_value = search(current, depth + 1, 0, -WIN, WIN, &best);
            if (!is_late) {
                value = deeper_value;
                depth++;
            }
        }
        if (std::abs(value) < WIN / 2) {
            std::printf("info depth %d score cp %d\n", depth, value);
        } else {
            int plies = WIN - std::abs(value) - current.ply;
            int moves = (plies + 1) / 2;
            std::printf("info depth %d score mate %d\n", depth, value > 0 ? moves : -moves);
        }
        std::string move = best == SWAP ? "swap" : name_of(best.first);
        if (best.first != best.second) move += "-" + name_of(best.second);
        std::printf("move %s\n", move.c_str());
        std::fflush(stdout);
    }
};

// Read the rest of a line as `key=value` words.
Fields read_fields(std::istream &words) {
    Fields fields;
    for (std::string word; words >> word;) {
        size_t equals = word.find('=');
        fields[word.substr(0, equals)] = word.substr(equals + 1);
    }
    return fields;
}

// Return how long to think, given the fields of a `go` line: three quarters of this move's share.
std::chrono::microseconds thinking_time(Fields clock) {
    double left_ms = std::stod(clock["time"]);
    double share_ms = left_ms;
    if (clock.count("increment"))  // A clock for the whole game should last for 20 more moves.
        share_ms = std::min(left_ms, left_ms / 20 + std::stod(clock["increment"]));
    return std::chrono::microseconds(long(750 * share_ms));
}

// Answer arena's lines until the game has a result.
template <class Set> void play_game(const Fields &game) {
    Bot<Set> bot(game);
    for (std::string text, command; command != "result" && std::getline(std::cin, text);) {
        Clock::time_point heard = Clock::now();
        std::istringstream words(text);
        words >> command;
        std::string seat, move;
        if (command == "played" && words >> seat >> move) bot.hear(move);
        if (command == "go") bot.answer(heard + thinking_time(read_fields(words)));
    }
}

int main(int argc, char **argv) {
    std::map<std::string, int *> options = {
        {"--narrowness", &narrowness}, {"--exposure", &exposure}, {"--tempo", &tempo},
        {"--draw", &draw},             {"--width", &width},       {"--nodes", &most_nodes},
    };
    for (int index = 1; index < argc; index += 2) {
        if (!options.count(argv[index]) || index + 1 == argc) {
            std::cerr << "unknown option " << argv[index] << "\n";
            return 2;
        }
        *options[argv[index]] = std::stoi(argv[index + 1]);
    }
    for (std::string text, command; command != "quit" && std::getline(std::cin, text);) {
        std::istringstream words(text);
        words >> command;
        // The bot follows the game from its moves, so it needs no views or lists of legal moves.
        if (command == "arena") std::cout << "ready skip=view,legal" << std::endl;
        if (command == "game") {
            Fields game = read_fields(words);
            if (std::stoi(game["size"]) <= 8) play_game<SmallSet>(game);
            else play_game<LargeSet>(game);
        }
    }
}
