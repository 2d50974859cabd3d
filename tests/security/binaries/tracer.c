/* Unicorn's hooks for every block and every memory access. They record the addresses, and never the data. */
#include <stdint.h>

#define KEPT_EVENTS (1 << 22)

/* tracer.py has the same declaration. */
struct tracer {
    uint64_t awaited; /* `reached` is called before the block at this address */
    void (*reached)(void);
    uint64_t recording;
    uint64_t count, digest; /* of all events */
};

/* The first events, to tell where two traces part. Each is a kind, a size and an address, in 8, 24 and 32 bits. */
const uint32_t kept_events = KEPT_EVENTS;
uint64_t events[KEPT_EVENTS];

static void record(struct tracer *t, uint64_t kind, uint64_t size, uint64_t address) {
    if (!t->recording)
        return;
    uint64_t event = kind << 56 | size << 32 | address;
    if (t->count < KEPT_EVENTS)
        events[t->count] = event;
    t->count++;
    /* A bijection, so one changed event always changes the digest. */
    t->digest = (t->digest ^ t->digest >> 32 ^ event) * 0x9e3779b97f4a7c15u;
}

void on_block(void *uc, uint64_t address, uint32_t size, struct tracer *t) {
    (void)uc;
    if (address == t->awaited)
        t->reached();
    record(t, 0, size, address);
}

void on_access(void *uc, int kind, uint64_t address, int size, int64_t value, struct tracer *t) {
    (void)uc, (void)value;
    record(t, kind, size, address);
}
