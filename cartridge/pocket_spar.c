/* Pocket Spar: a small fighting game for the Game Boy Advance, to test the emulator bridge on.
 * B punches, A kicks, down and A sweeps, and down, down-forward, forward and B throws a fireball.
 * Holding back guards. The cartridge plays the other fighter. `make` builds it. */
#include <stdint.h>

#define DISPLAY_CONTROL (*(volatile uint16_t *)0x04000000)
#define SCAN_LINE (*(volatile uint16_t *)0x04000006)
#define KEYS_UP (*(volatile uint16_t *)0x04000130)
#define SCREEN ((volatile uint16_t *)0x06000000)
#define RGB(r, g, b) ((r) | (g) << 5 | (b) << 10)

enum { KEY_A = 1, KEY_B = 2, KEY_RIGHT = 16, KEY_LEFT = 32, KEY_UP = 64, KEY_DOWN = 128 };
enum { WIDTH = 240, HEIGHT = 160, FLOOR = 140, WALL = 12, BODY = 16, FULL_HEALTH = 100, PAUSE = 60 };
enum { ROUND_FRAMES = 45 * 60, TICKS_A_FRAME_SHIFT = 2, MOTION_FRAMES = 14 };
enum {
    STAND, WALK_FORWARD, WALK_BACK, CROUCH, /* a fighter is free in these */
    JUMP_START, JUMP_UP, JUMP_FORWARD, JUMP_BACK,
    PUNCH, KICK, SWEEP, AIR_KICK, FIREBALL, BLOCK, HIT
};

/* An animation frame lasts four ticks. An attack hits during its frame `strikes`. */
static const struct Move { uint8_t first, frames, strikes, reach, height, damage; } MOVES[] = {
    [STAND] = {0, 4}, [WALK_FORWARD] = {4, 4}, [WALK_BACK] = {8, 4}, [CROUCH] = {12, 1},
    [JUMP_START] = {13, 1}, [JUMP_UP] = {15, 8}, [JUMP_FORWARD] = {24, 8}, [JUMP_BACK] = {33, 8},
    [PUNCH] = {42, 4, 1, 28, 30, 6}, [KICK] = {46, 7, 3, 38, 20, 11}, [SWEEP] = {53, 8, 3, 40, 4, 10},
    [AIR_KICK] = {61, 4, 1, 28, 4, 10}, [FIREBALL] = {65, 10, 3}, [BLOCK] = {75, 3}, [HIT] = {78, 4},
};

/* pocket_spar.toml has the addresses of the first six fields, and of `fighting`. */
typedef struct {
    int16_t animation, x, y, health, facing, shot_x;
    int16_t move, age, rise, drift, has_struck, shot_way, keys, since_down;
} Fighter;
typedef struct { int16_t x, y, width, height; } Box;
typedef struct {
    Fighter fighters[2];
    int16_t fighting, clock, plan, plan_frames;
    uint32_t random;
    Box drawn[8];
} Game;
#define GAME ((Game *)0x02000000)

static int distance(int a, int b) { return a > b ? a - b : b - a; }
static int toward(const Fighter *f) { return f->facing > 0 ? KEY_RIGHT : KEY_LEFT; }
static int away(const Fighter *f) { return f->facing > 0 ? KEY_LEFT : KEY_RIGHT; }
static void begin(Fighter *f, int move) { f->move = move, f->age = f->has_struck = 0; }

static int roll(int sides) {
    GAME->random = GAME->random * 1664525u + 1013904223u;
    return (GAME->random >> 16) * sides >> 16;
}

static int opponent_keys(const Fighter *self, const Fighter *foe) {
    Game *game = GAME;
    if (--game->plan_frames < 0) {
        const int close[] = {KEY_A, KEY_B, KEY_B, KEY_A | KEY_DOWN, away(self), away(self) | KEY_DOWN, 0, KEY_UP | away(self)};
        const int far[] = {toward(self), toward(self), toward(self), toward(self), away(self), 0, KEY_UP | toward(self), KEY_DOWN};
        game->plan = (distance(self->x, foe->x) < 42 ? close : far)[roll(8)];
        game->plan_frames = 12 + roll(20);
    }
    if (self->y) return self->rise < -4 ? KEY_A : 0;
    if (game->plan == KEY_DOWN && game->plan_frames < 3) return toward(self) | KEY_B;
    return game->plan;
}

static void act_freely(Fighter *f, int keys, int pressed) {
    int next = keys & KEY_DOWN ? CROUCH : keys & toward(f) ? WALK_FORWARD : keys & away(f) ? WALK_BACK : STAND;
    int is_motion = next == WALK_FORWARD && f->since_down < MOTION_FRAMES && !f->shot_x;
    if (pressed & KEY_B) next = is_motion ? FIREBALL : PUNCH;
    else if (pressed & KEY_A) next = keys & KEY_DOWN ? SWEEP : KICK;
    else if (keys & KEY_UP) next = JUMP_START;
    if (next != f->move) begin(f, next);
    f->x += f->facing * (next == WALK_FORWARD ? 2 : next == WALK_BACK ? -1 : 0);
}

static void act(Fighter *f, const Fighter *foe, int keys) {
    int pressed = keys & ~f->keys;
    int is_over = ++f->age >> TICKS_A_FRAME_SHIFT >= MOVES[f->move].frames;
    f->keys = keys;
    f->since_down = keys & KEY_DOWN ? 0 : f->since_down + (f->since_down < MOTION_FRAMES);
    if (f->y || f->rise > 0) {
        if (pressed & (KEY_A | KEY_B) && f->move < PUNCH) begin(f, AIR_KICK);
        f->x += f->drift, f->y += f->rise-- >> 1;
        if (f->y <= 0 && f->rise < 0) f->y = f->rise = 0, begin(f, STAND);
    } else if (f->move <= CROUCH) {
        if (is_over) f->age = 0;
        if (foe->x != f->x) f->facing = foe->x > f->x ? 1 : -1;
        act_freely(f, keys, pressed);
    } else if (is_over && f->move == JUMP_START) {
        begin(f, keys & toward(f) ? JUMP_FORWARD : keys & away(f) ? JUMP_BACK : JUMP_UP);
        f->rise = 16, f->drift = f->facing * (f->move == JUMP_FORWARD ? 2 : f->move == JUMP_BACK ? -2 : 0);
    } else if (is_over) {
        begin(f, STAND);
    } else if (f->move >= BLOCK) {
        f->x -= f->facing;
    } else if (f->move == FIREBALL && f->age == MOVES[FIREBALL].strikes << TICKS_A_FRAME_SHIFT) {
        f->shot_x = f->x + 8 * f->facing, f->shot_way = f->facing;
    }
}

static int is_striking(const Fighter *f) {
    return MOVES[f->move].damage && f->age >> TICKS_A_FRAME_SHIFT == MOVES[f->move].strikes;
}
static int tallness(const Fighter *f) { return f->move == CROUCH || f->move == SWEEP ? 24 : 40; }
static int covers(const Fighter *f, int y) { return y >= f->y && y <= f->y + tallness(f); }

static void land_blow(Fighter *victim, int damage, int move) {
    int is_low = victim->keys & KEY_DOWN;
    int guards = (victim->move <= CROUCH || victim->move == BLOCK) && victim->keys & away(victim);
    if (move == SWEEP ? !is_low : move == AIR_KICK && is_low) guards = 0;
    begin(victim, guards ? BLOCK : HIT);
    if (!guards) victim->health = victim->health > damage ? victim->health - damage : 0;
}

static void strike(Fighter *f, Fighter *foe) {
    const struct Move *move = &MOVES[f->move];
    if (is_striking(f) && !f->has_struck && distance(f->x, foe->x) <= move->reach && covers(foe, f->y + move->height))
        f->has_struck = 1, land_blow(foe, move->damage, f->move);
    if (!f->shot_x) return;
    f->shot_x += 3 * f->shot_way;
    if (distance(f->shot_x, foe->x) < 10 && covers(foe, 18)) f->shot_x = 0, land_blow(foe, 8, FIREBALL);
    if (f->shot_x < 4 || f->shot_x > WIDTH - 4) f->shot_x = 0;
}

static void fight(int keys) {
    Fighter *first = GAME->fighters, *second = first + 1;
    act(first, second, keys);
    act(second, first, opponent_keys(second, first));
    if (distance(first->x, second->x) < BODY && distance(first->y, second->y) < 24) {
        int way = first->x == second->x ? first->facing : first->x < second->x ? 1 : -1;
        first->x -= 2 * way, second->x += 2 * way;
    }
    strike(first, second);
    strike(second, first);
    for (Fighter *f = first; f <= second; f++) {
        int frame = f->age >> TICKS_A_FRAME_SHIFT, last = MOVES[f->move].frames - 1;
        f->x = f->x < WALL ? WALL : f->x > WIDTH - WALL ? WIDTH - WALL : f->x;
        f->animation = MOVES[f->move].first + (frame < last ? frame : last);
    }
}

static void start_round(void) {
    for (int side = 0; side < 2; side++) {
        Fighter *f = &GAME->fighters[side];
        f->x = 80 + 80 * side, f->facing = 1 - 2 * side, f->health = FULL_HEALTH;
        f->animation = f->y = f->rise = f->shot_x = 0, f->since_down = MOTION_FRAMES;
        begin(f, STAND);
    }
    GAME->fighting = 1, GAME->clock = ROUND_FRAMES, GAME->plan = 0, GAME->plan_frames = 40;
}

static void fill(Box box, int colour) {
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x < 0 ? 0 : box.x; x < box.x + box.width && x < WIDTH; x++) SCREEN[y * WIDTH + x] = colour;
}

static void draw(void) {
    const int sky = RGB(5, 4, 12);
    Box *box = GAME->drawn;
    for (int index = 0; index < 8; index++) fill(box[index], sky);
    for (int side = 0; side < 2; side++) {
        const Fighter *f = &GAME->fighters[side];
        const struct Move *move = &MOVES[f->move];
        int colour = f->move == HIT ? RGB(31, 31, 31) : f->move == BLOCK ? RGB(14, 18, 31) : side ? RGB(28, 9, 6) : RGB(4, 24, 22);
        int top = FLOOR - f->y - tallness(f), reach = (move->reach - 6) >> !is_striking(f) * 2;
        fill(*box++ = (Box){f->x - 5, top + 9, 10, tallness(f) - 9}, colour);
        fill(*box++ = (Box){f->x - 4 + f->facing, top, 8, 8}, RGB(30, 24, 18));
        fill(*box++ = (Box){f->facing > 0 ? f->x : f->x - reach, FLOOR - f->y - move->height, move->damage ? reach : 0, 4}, colour);
        fill(*box++ = (Box){f->shot_x - 3, FLOOR - 21, f->shot_x ? 6 : 0, 6}, RGB(31, 28, 8));
        fill((Box){10 + 120 * side, 8, f->health, 3}, RGB(31, 25, 8));
        fill((Box){10 + 120 * side + f->health, 8, FULL_HEALTH - f->health, 3}, RGB(12, 3, 5));
    }
}

__attribute__((used)) void run(void) {
    Game *game = GAME;
    DISPLAY_CONTROL = 0x403; /* one 15-bit bitmap */
    fill((Box){0, 0, WIDTH, FLOOR}, RGB(5, 4, 12));
    fill((Box){0, FLOOR, WIDTH, HEIGHT - FLOOR}, RGB(18, 12, 8));
    for (;;) {
        /* The rules run in the middle of the picture, so that an emulator's frame holds one whole tick. */
        while (SCAN_LINE >= HEIGHT) {}
        int keys = ~KEYS_UP & 0xFF, is_down = !game->fighters[0].health || !game->fighters[1].health;
        game->random += keys;
        if (game->fighting && (is_down || !--game->clock)) game->fighting = 0, game->clock = PAUSE;
        else if (game->fighting) fight(keys);
        else if (--game->clock < 0) start_round();
        draw();
        while (SCAN_LINE < HEIGHT) {}
    }
}

/* The header has no logo, so this boots in emulators and not on a console. */
__asm__(".section .header, \"ax\"\n.arm\n.global _start\n"
        "_start: b 1f\n.space 156\n.ascii \"POCKET SPAR\\0\"\n.space 6\n.byte 0x96\n.space 13\n"
        "1: ldr sp, =0x03007F00\nldr r0, =run\nbx r0\n.ltorg\n.text\n.thumb");
