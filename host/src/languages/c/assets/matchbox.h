/* Matchbox's API for C and C++: the games' types and rules. Leave this file as it is.
 *
 * It is here for your editor, your debugger and your tests. The host builds with its own copy.
 * Names that start with matchbox_ are not for you to call. */

#ifndef MATCHBOX_H
#define MATCHBOX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Chance ---- */

/* Your source of chance. The host seeds it, and rand() too, so the same --seed plays the same game. */
typedef struct Rng {
    uint32_t key[8], words[16];
    uint64_t block;
    int left;
} Rng;

/* A generator for a test or a simulation of your own. Equal seeds give equal numbers. */
static inline Rng rng_new(uint64_t seed) {
    Rng rng;
    memset(&rng, 0, sizeof rng);
    rng.key[0] = (uint32_t)seed;
    rng.key[1] = (uint32_t)(seed >> 32);
    return rng;
}

static inline void matchbox_mix(uint32_t *x, int a, int b, int c, int d) {
    static const int turns[4] = {16, 12, 8, 7};
    for (int step = 0; step < 4; step++) {
        int sum = step % 2 ? c : a, turned = step % 2 ? b : d;
        x[sum] += x[step % 2 ? d : b];
        x[turned] ^= x[sum];
        x[turned] = x[turned] << turns[step] | x[turned] >> (32 - turns[step]);
    }
}

/* Any 32 bits. The generator is ChaCha8, as in every other language. */
static inline uint32_t rng_next(Rng *rng) {
    if (rng->left == 0) {
        uint32_t start[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574}, *x = rng->words;
        memcpy(start + 4, rng->key, sizeof rng->key);
        start[12] = (uint32_t)rng->block;
        start[13] = (uint32_t)(rng->block++ >> 32);
        memcpy(x, start, sizeof start);
        for (int round = 0; round < 8; round++) {
            for (int column = 0, slant = round % 2; column < 4; column++) {
                matchbox_mix(x, column, 4 + (column + slant) % 4, 8 + (column + 2 * slant) % 4, 12 + (column + 3 * slant) % 4);
            }
        }
        for (int at = 0; at < 16; at++) x[at] += start[at];
        rng->left = 16;
    }
    return rng->words[16 - rng->left--];
}

static inline void matchbox_require(bool holds, const char *problem) {
    if (!holds) {
        fprintf(stderr, "%s\n", problem);
        abort();
    }
}

/* A whole number from 0 to bound - 1, each as likely as any other. */
static inline int rng_below(Rng *rng, int bound) {
    uint32_t size = (uint32_t)bound;
    matchbox_require(bound > 0, "rng_below needs a bound of at least 1");
    for (;;) {
        uint64_t wide = (uint64_t)rng_next(rng) * size;
        if ((uint32_t)wide >= size || (uint32_t)wide >= (0u - size) % size) return (int)(wide >> 32);
    }
}

/* ---- Forest fire ---- */

/* A square of the board. x runs from 0 at the left to 7, and y from 0 at the top to 7. */
typedef struct Cell {
    int x, y;
} Cell;

typedef enum Tree { TREE_UNBURNT, TREE_IGNITED, TREE_BURNING, TREE_BURNT, TREE_DOUSED, TREE_ABSENT } Tree;

/* The forest and the three pieces. To look ahead, copy it with = and make moves on the copy. */
typedef struct Board {
    /* For each Tree but TREE_ABSENT, a bit for each cell that has it: bit 8 * y + x. */
    uint64_t trees[5];
    /* The Pyromaniac, who is on (-1,-1) once captured, and then fighters 1 and 2. */
    Cell pieces[3];
} Board;

/* A step to (x, y); or with the flag, igniting or dousing the tree underfoot; or a pass. */
typedef struct Move {
    int x, y;
    bool flag, is_pass;
} PyroMove, FighterMove;

/* The most legal moves that a piece can have. */
#define MAX_MOVES 6

static inline Cell cell_at(int x, int y) {
    Cell cell = {x, y};
    return cell;
}

static inline bool cell_is_on_board(Cell cell) { return cell.x >= 0 && cell.x < 8 && cell.y >= 0 && cell.y < 8; }
static inline bool cell_equals(Cell a, Cell b) { return a.x == b.x && a.y == b.y; }
/* The number of moves from one to the other. */
static inline int cell_distance(Cell a, Cell b) { return abs(a.x - b.x) + abs(a.y - b.y); }

static inline uint64_t matchbox_bit(Cell cell) { return cell_is_on_board(cell) ? (uint64_t)1 << (8 * cell.y + cell.x) : 0; }

static inline struct Move matchbox_move(Cell cell, bool flag, bool is_pass) {
    struct Move move = {cell.x, cell.y, flag, is_pass};
    return move;
}

static inline PyroMove pyro_to(Cell cell) { return matchbox_move(cell, false, false); }
static inline PyroMove pyro_ignite(Cell here) { return matchbox_move(here, true, false); }
static inline PyroMove pyro_pass(void) { return matchbox_move(cell_at(0, 0), false, true); }
/* A step onto the Pyromaniac captures it. */
static inline FighterMove fighter_to(Cell cell) { return pyro_to(cell); }
static inline FighterMove fighter_douse(Cell here) { return pyro_ignite(here); }
static inline FighterMove fighter_pass(void) { return pyro_pass(); }
static inline Cell move_cell(struct Move move) { return cell_at(move.x, move.y); }

/* The state of the tree on this cell. Off the board there is none. */
static inline Tree board_tree(const Board *board, Cell cell) {
    int tree = 0;
    while (tree < TREE_ABSENT && !(board->trees[tree] & matchbox_bit(cell))) tree++;
    return (Tree)tree;
}

/* Lists the cells whose tree is in this state, row by row, and returns how many there are. */
static inline int board_cells(const Board *board, Tree tree, Cell cells[64]) {
    int count = 0;
    for (int at = 0; at < 64; at++) {
        if (board_tree(board, cell_at(at % 8, at / 8)) == tree) cells[count++] = cell_at(at % 8, at / 8);
    }
    return count;
}

/* The number of burnt trees: the Offense's score if the game ended now. */
static inline int board_burned(const Board *board) { return __builtin_popcountll(board->trees[TREE_BURNT]); }
static inline Cell board_pyro(const Board *board) { return board->pieces[0]; }
static inline bool board_is_captured(const Board *board) { return board->pieces[0].x < 0; }

/* Where fighter 1 or 2 is. */
static inline Cell board_fighter(const Board *board, int fighter) {
    matchbox_require(fighter == 1 || fighter == 2, "a fighter is 1 or 2");
    return board->pieces[fighter];
}

/* Whether the score can no longer change. The referee asks this after board_advance_fire. */
static inline bool board_is_over(const Board *board) {
    bool is_alight = board->trees[TREE_IGNITED] || board->trees[TREE_BURNING];
    return !is_alight && (board_is_captured(board) || !board->trees[TREE_UNBURNT]);
}

/* The start of every step: burning trees become burnt, and ignited ones burn and ignite their neighbours. */
static inline void board_advance_fire(Board *board) {
    const uint64_t inner = ~(uint64_t)0x0101010101010101, burning = board->trees[TREE_IGNITED];
    uint64_t beside = burning << 8 | burning >> 8 | (burning & inner) >> 1 | (burning << 1 & inner);
    board->trees[TREE_BURNT] |= board->trees[TREE_BURNING];
    board->trees[TREE_BURNING] = burning;
    board->trees[TREE_IGNITED] = beside & board->trees[TREE_UNBURNT];
    board->trees[TREE_UNBURNT] &= ~beside;
}

static inline int matchbox_moves(const Board *board, int piece, Cell here, struct Move *moves) {
    static const int ways[5][2] = {{0, -1}, {-1, 0}, {0, 0}, {1, 0}, {0, 1}};
    uint64_t targets = board->trees[TREE_UNBURNT] | (piece ? board->trees[TREE_IGNITED] | board->trees[TREE_BURNING] : 0);
    uint64_t blocked = (matchbox_bit(board->pieces[1]) | matchbox_bit(board->pieces[2])) & ~matchbox_bit(here);
    int count = 0;
    if (!cell_is_on_board(here)) return 0;
    if (targets & matchbox_bit(here)) moves[count++] = pyro_ignite(here);
    for (int way = 0; way < 5; way++) {
        Cell there = cell_at(here.x + ways[way][0], here.y + ways[way][1]);
        if (matchbox_bit(there) & ~blocked) moves[count++] = pyro_to(there);
    }
    return count;
}

/* Each lists a piece's legal moves, and returns how many there are: first igniting or dousing, where that is
 * allowed, and then north, west, staying put, east and south. */
static inline int legal_pyro_moves(const Board *board, PyroMove moves[MAX_MOVES]) {
    return matchbox_moves(board, 0, board_pyro(board), moves);
}

static inline int legal_fighter_moves(const Board *board, int fighter, FighterMove moves[MAX_MOVES]) {
    return matchbox_moves(board, fighter, board_fighter(board, fighter), moves);
}

static inline bool matchbox_try(Board *board, int piece, Cell here, struct Move move) {
    struct Move moves[MAX_MOVES];
    Cell there = move_cell(move);
    int count = matchbox_moves(board, piece, here, moves), at = 0;
    if (move.is_pass) return true;
    while (at < count && !(cell_equals(move_cell(moves[at]), there) && moves[at].flag == move.flag)) at++;
    if (at == count) return false;
    if (move.flag) {
        board->trees[board_tree(board, there)] &= ~matchbox_bit(there);
        board->trees[piece ? TREE_DOUSED : TREE_IGNITED] |= matchbox_bit(there);
    } else if (piece && cell_equals(there, board_pyro(board))) {
        board->pieces[0] = cell_at(-1, -1);
    }
    board->pieces[piece] = there;
    return true;
}

/* Each makes a move and returns true; or returns false for an illegal one, and leaves the board as it was. */
static inline bool try_pyro_move(Board *board, PyroMove move) { return matchbox_try(board, 0, board_pyro(board), move); }

static inline bool try_fighter_move(Board *board, int fighter, FighterMove move) {
    return matchbox_try(board, fighter, board_fighter(board, fighter), move);
}

/* The start of a game on the usual random forest. */
static inline Board board_random(Rng *rng) {
    Board board = {{0, 0, 0, 0, 0}, {{0, 0}, {6, 7}, {7, 7}}};
    for (int at = 0; at < 64; at++) board.trees[TREE_UNBURNT] |= (uint64_t)(rng_below(rng, 2) == 0) << at;
    return board;
}

/* Reads a picture, as board_print and a replay's "Copy board for a test" give it. A cell is . no tree, T unburnt,
 * i ignited, B burning, # burnt or D doused. P, 1 or 2 straight after a cell is the piece that stands on it. */
static inline Board board_parse(const char *picture) {
    static const char trees[] = "TiB#D.", pieces[] = "P12";
    Board board = {{0, 0, 0, 0, 0}, {{-1, -1}, {6, 7}, {7, 7}}};
    bool has_pieces = false;
    int count = 0;
    for (const char *at = picture; *at && count < 64; at++) {
        const char *tree = strchr(trees, *at), *piece = at[1] ? strchr(pieces, at[1]) : NULL;
        if (!tree) continue;
        if (*tree != '.') board.trees[tree - trees] |= (uint64_t)1 << count;
        if (piece) board.pieces[piece - pieces] = cell_at(count % 8, count / 8);
        has_pieces |= piece != NULL;
        count++;
    }
    matchbox_require(count == 64, "a picture has 8 rows of 8 cells");
    if (!has_pieces) board.pieces[0] = cell_at(0, 0);
    return board;
}

static inline void board_print(const Board *board) {
    for (int at = 0; at < 64; at++) {
        Cell cell = cell_at(at % 8, at / 8);
        int piece = 0;
        while (piece < 3 && !cell_equals(board->pieces[piece], cell)) piece++;
        printf("%c%c%c", "TiB#D."[board_tree(board, cell)], "P12 "[piece], cell.x == 7 ? '\n' : ' ');
    }
}

/* An Offense defines the first of these, and a Defense the second. Fighter 2's board shows fighter 1's move.
 * What you want to remember during a game goes in statics. */
PyroMove next_pyro_move(const Board *board, Rng *rng);
FighterMove next_fighter_move(int fighter, const Board *board, Rng *rng);

/* ---- Critters ---- */

/* North is y - 1. The world wraps around at every edge. */
typedef enum Direction { NORTH, SOUTH, EAST, WEST } Direction;
/* NO_CHOICE is only ever the `last` of a Dilemma's first round. */
typedef enum Choice { COOPERATE, DEFECT, NO_CHOICE } Choice;
typedef enum Kind { KIND_NONE, KIND_BIRD, KIND_FROG, KIND_MOUSE, KIND_TURTLE, KIND_WOLF } Kind;

/* All that you learn of another critter: its kind, and whether it has the same author as you. */
typedef struct Animal {
    Kind kind;
    bool is_mine;
} Animal;

/* Where a critter is, and the cells around it, row by row. */
typedef struct View {
    int x, y, width, height;
    Animal cells[9];
} View;

/* The animal dx cells to the east and dy to the south, of KIND_NONE if there is none. At (0, 0) you see yourself. */
static inline Animal view_neighbor(const View *view, int dx, int dy) {
    matchbox_require(abs(dx) <= 1 && abs(dy) <= 1, "view_neighbor is out of sight: dx and dy must each be -1, 0 or 1");
    return view->cells[3 * dy + dx + 4];
}

/* An animal defines this struct, with what each critter remembers. Its fields start at 0. */
typedef struct Critter Critter;

/* It defines these too, though it may leave the last out. */
char critter_symbol(void);
Direction next_critter_move(Critter *me, const View *view, Rng *rng);
Choice critter_decide(Critter *me, Choice last, Animal opponent, const View *view, Rng *rng);
void dilemma_ended(Critter *me, Choice last);

/* ---- Tools ---- */

struct matchbox_tools {
    uint64_t (*time_left)(void);
    bool (*is_watched)(void);
    void (*show)(int32_t x, int32_t y, const char *text, size_t length);
    const char *(*find)(const char *name, size_t length, size_t *value_length);
};

/* NULL in a test. */
#ifdef _WIN32
__attribute__((selectany)) const struct matchbox_tools *matchbox_host = NULL;
#else
__attribute__((weak)) const struct matchbox_tools *matchbox_host = NULL;
#endif

/* The seconds that this call may still use, by the clock that the host charges. A search can ask in every turn of
 * its loop. In a test it is always 3, and with no limit it is centuries. */
static inline double time_left(void) { return matchbox_host ? (double)matchbox_host->time_left() / 1e9 : 3; }

/* Shows a short text on a cell at this move, in --html and --watch. It is used as printf is: mark(cell, "%d", score). */
#define mark(cell, ...)                                                                              \
    do {                                                                                             \
        if (matchbox_host && matchbox_host->is_watched()) {                                          \
            char matchbox_text[64];                                                                  \
            Cell matchbox_cell = (cell);                                                             \
            snprintf(matchbox_text, sizeof matchbox_text, __VA_ARGS__);                              \
            matchbox_host->show(matchbox_cell.x, matchbox_cell.y, matchbox_text, strlen(matchbox_text)); \
        }                                                                                            \
    } while (0)

static inline double matchbox_param(const char *label, const char *name, double usual) {
    /* The host finds the label among the library's bytes, and so knows which names there are. */
    const char *volatile kept = label;
    char text[64] = {0};
    size_t length = 0;
    const char *value = matchbox_host ? matchbox_host->find(name, strlen(name), &length) : NULL;
    (void)kept;
    if (!value) return usual;
    memcpy(text, value, length < sizeof text ? length : sizeof text - 1);
    return strcmp(text, "true") == 0 ? 1 : strtod(text, NULL);
}

/* A number that can be set without a rebuild, as in `host compare beavis:depth=3 beavis`. Use it inside a function.
 * Its type is its default's. A competition and a test always use the default. */
#define param(name, usual) ((__typeof__(usual))matchbox_param("\1matchbox-param\1" name "\1" #usual "\1", name, (usual)))

#endif
