/* Follows a student's source, and makes a plugin of it. `plugin-api/src/abi/boundary.rs` defines all that crosses here.
 * The host defines MATCHBOX_ROLES, and a MATCHBOX_HAS_ name for each function that the source has. */

#include "matchbox.h"

#ifdef __cplusplus
#include <exception>
#include <new>
#endif

enum { MATCHBOX_DONE, MATCHBOX_FAILED, MATCHBOX_UNSUPPORTED };
enum { MATCHBOX_START = 1, MATCHBOX_MOVE, MATCHBOX_SYMBOL, MATCHBOX_WALK, MATCHBOX_DECIDE, MATCHBOX_ENDED };
enum { MATCHBOX_GET_LABEL, MATCHBOX_SET_TOOLS = 2, MATCHBOX_FIRST_ANIMAL = 2 };

struct matchbox_setup { uint32_t role; uint8_t seed[32]; uint64_t move_time; };
struct matchbox_question { uint32_t operation, detail; uint64_t words[6]; };
struct matchbox_answer { uint32_t value; int32_t x, y; };
struct matchbox_note { uint32_t length; char bytes[1000]; };
struct matchbox_player { Rng rng; Critter *critter; };

/* What happened, a detail and advice, on a line each. */
static uint32_t matchbox_fail(struct matchbox_note *note, const char *what, const char *detail, const char *advice) {
    snprintf(note->bytes, sizeof note->bytes, "%s\n%s%.300s\n%s", what, *detail ? ": " : ".", detail, advice);
    note->length = (uint32_t)strlen(note->bytes);
    return MATCHBOX_FAILED;
}

#ifdef __cplusplus
#define MATCHBOX_GUARDED(call)                                                            \
    const char *advice = "An exception forfeits the game. Catch it, or test for that case first."; \
    try {                                                                                 \
        status = call;                                                                    \
    } catch (const std::bad_alloc &) {                                                    \
        matchbox_require(false, "std::bad_alloc");                                        \
    } catch (const std::exception &error) {                                               \
        status = matchbox_fail(note, "threw an exception", error.what(), advice);         \
    } catch (...) {                                                                       \
        status = matchbox_fail(note, "threw an exception", "", advice);                   \
    }
#else
#define MATCHBOX_GUARDED(call) status = call;
#endif

static inline Cell matchbox_cell_of(uint64_t place) {
    int at = (int)(place & 255);
    return at < 64 ? cell_at(at % 8, at / 8) : cell_at(-1, -1);
}

#ifdef MATCHBOX_HAS_next_critter_move
static inline Animal matchbox_animal_of(uint64_t code) {
    Animal animal = {(Kind)(code & 7), (code & 8) != 0};
    return animal;
}
#endif

static uint32_t matchbox_make(const struct matchbox_setup *setup, struct matchbox_player *player) {
    static bool has_begun;
    memcpy(player->rng.key, setup->seed, sizeof setup->seed);
    if (!has_begun || setup->role < MATCHBOX_FIRST_ANIMAL) {
        static char buffer[BUFSIZ];
        /* So that a crash loses no line. */
#ifdef _WIN32
        if (!has_begun) setvbuf(stdout, buffer, _IONBF, sizeof buffer);
#else
        if (!has_begun) setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
#endif
        srand(player->rng.key[0]);
        has_begun = true;
    }
#if defined MATCHBOX_HAS_next_critter_move && defined __cplusplus
    if (setup->role >= MATCHBOX_FIRST_ANIMAL) player->critter = new Critter();
#elif defined MATCHBOX_HAS_next_critter_move
    if (setup->role >= MATCHBOX_FIRST_ANIMAL) player->critter = calloc(1, sizeof(Critter) + 1);
#endif
    return MATCHBOX_DONE;
}

static uint32_t matchbox_in_forest(Rng *rng, const struct matchbox_question *question, struct matchbox_answer *answer) {
    int piece = (int)question->detail;
    struct Move move = pyro_to(piece ? cell_at(5 + piece, 7) : cell_at(0, 0));
    Board board;
    memcpy(board.trees, question->words, sizeof board.trees);
    for (int at = 0; at < 3; at++) board.pieces[at] = matchbox_cell_of(question->words[5] >> 8 * at);
#ifdef MATCHBOX_HAS_next_pyro_move
    if (question->operation == MATCHBOX_MOVE && !piece) move = next_pyro_move(&board, rng);
#endif
#ifdef MATCHBOX_HAS_next_fighter_move
    if (question->operation == MATCHBOX_MOVE && piece) move = next_fighter_move(piece, &board, rng);
#endif
    (void)rng;
    answer->value = move.is_pass ? 0 : move.flag ? 2 : 1;
    answer->x = move.is_pass ? 0 : move.x;
    answer->y = move.is_pass ? 0 : move.y;
    return MATCHBOX_DONE;
}

static uint32_t matchbox_in_world(struct matchbox_player *player, const struct matchbox_question *question,
                                  struct matchbox_answer *answer, struct matchbox_note *note) {
#ifdef MATCHBOX_HAS_next_critter_move
    const uint64_t *words = question->words;
    uint32_t last = question->detail & 255;
    View view;
    view.x = (int)words[0], view.y = (int)words[1], view.width = (int)words[2], view.height = (int)words[3];
    for (int at = 0; at < 9; at++) view.cells[at] = matchbox_animal_of(words[4] >> 4 * at);
    switch (question->operation) {
    case MATCHBOX_SYMBOL:
        answer->value = (unsigned char)critter_symbol();
        break;
    case MATCHBOX_WALK:
        answer->value = (uint32_t)next_critter_move(player->critter, &view, &player->rng);
        if (answer->value > WEST) return matchbox_fail(note, "returned no direction", "", "It must return NORTH, SOUTH, EAST or WEST.");
        break;
    case MATCHBOX_DECIDE:
        answer->value = (uint32_t)critter_decide(player->critter, last ? (Choice)(last - 1) : NO_CHOICE,
                                                 matchbox_animal_of(question->detail >> 8), &view, &player->rng);
        if (answer->value > DEFECT) {
            return matchbox_fail(note, "returned no choice", "", "It must return COOPERATE or DEFECT. In a first round, last is NO_CHOICE.");
        }
        break;
#ifdef MATCHBOX_HAS_dilemma_ended
    case MATCHBOX_ENDED:
        dilemma_ended(player->critter, (Choice)last);
        break;
#endif
    default:
        break;
    }
    return MATCHBOX_DONE;
#else
    (void)player, (void)question, (void)answer;
    return matchbox_fail(note, "has no animal", "", "Define next_critter_move.");
#endif
}

static uint32_t matchbox_create(const struct matchbox_setup *setup, uintptr_t *handle, struct matchbox_note *note) {
    struct matchbox_player *player = (struct matchbox_player *)calloc(1, sizeof *player);
    uint32_t status = MATCHBOX_DONE;
    MATCHBOX_GUARDED(matchbox_make(setup, player))
    (void)note;
    *handle = (uintptr_t)player;
    return status;
}

static uint32_t matchbox_ask(uintptr_t handle, const struct matchbox_question *question, struct matchbox_answer *answer,
                             struct matchbox_note *note) {
    struct matchbox_player *player = (struct matchbox_player *)handle;
    uint32_t status = MATCHBOX_DONE;
    MATCHBOX_GUARDED(question->operation <= MATCHBOX_MOVE ? matchbox_in_forest(&player->rng, question, answer)
                                                          : matchbox_in_world(player, question, answer, note))
    /* What was printed without a newline belongs to this call. */
    fflush(stdout);
    return status;
}

static uint32_t matchbox_destroy(uintptr_t handle, struct matchbox_note *note) {
    struct matchbox_player *player = (struct matchbox_player *)handle;
#if defined MATCHBOX_HAS_next_critter_move && defined __cplusplus
    delete player->critter;
#else
    free(player->critter);
#endif
    free(player);
    (void)note;
    return MATCHBOX_DONE;
}

static uint32_t matchbox_general(uint32_t operation, uintptr_t handle, void *bytes, size_t length, struct matchbox_note *note) {
    static const char whole[] = "\1matchbox-plugin\1" "1\1plugin\1" MATCHBOX_ROLES "\1matchbox-language\1" MATCHBOX_LANGUAGE "\1";
    /* Hidden from the optimiser, so that the label stays in the file in one piece. */
    const char *volatile label = whole;
    (void)handle, (void)length;
    if (operation == MATCHBOX_SET_TOOLS) {
        matchbox_host = (const struct matchbox_tools *)bytes;
    } else if (operation == MATCHBOX_GET_LABEL) {
        note->length = sizeof whole - 1;
        memcpy(note->bytes, label, note->length);
    } else {
        return MATCHBOX_UNSUPPORTED;
    }
    return MATCHBOX_DONE;
}

struct matchbox_entries {
    uint32_t (*create)(const struct matchbox_setup *, uintptr_t *, struct matchbox_note *);
    uint32_t (*ask)(uintptr_t, const struct matchbox_question *, struct matchbox_answer *, struct matchbox_note *);
    uint32_t (*destroy)(uintptr_t, struct matchbox_note *);
    uint32_t (*general)(uint32_t, uintptr_t, void *, size_t, struct matchbox_note *);
};

struct matchbox_header {
    uint32_t shape[6];
    struct matchbox_entries entries;
};

#ifdef __cplusplus
extern "C"
#endif
#ifdef _WIN32
__attribute__((dllexport))
#else
__attribute__((visibility("default")))
#endif
const struct matchbox_header MATCHBOX_HEADER = {
    {1, sizeof(struct matchbox_entries), sizeof(struct matchbox_setup), sizeof(struct matchbox_question),
     sizeof(struct matchbox_answer), sizeof(struct matchbox_note)},
    {matchbox_create, matchbox_ask, matchbox_destroy, matchbox_general},
};
