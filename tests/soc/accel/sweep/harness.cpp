// Drives single units at full speed, for ranges that Amaranth's simulator cannot cover. build.py writes models.h.
#include <cstdint>

#include "models.h"

namespace {

constexpr unsigned SETTLING_CYCLES = 4;
constexpr unsigned PATIENCE = 1000; // cycles in which nothing moves
constexpr unsigned HISTORY = 64;    // more than any latency

template <class Unit> void tick(Unit &unit, unsigned cycles = 1) {
    while (cycles--) {
        unit.clk = 0;
        unit.eval();
        unit.clk = 1;
        unit.eval();
    }
}

// It keeps its state from call to call.
template <class Unit> Unit &instance() {
    static Unit *const unit = new Unit(new VerilatedContext);
    return *unit;
}

template <class Unit> void start(Unit &unit) {
    unit.o_ready = 1;
    tick(unit, SETTLING_CYCLES);
    unit.start = 1;
    tick(unit);
    unit.start = 0;
}

// Offers the unit `items`. Returns the payloads that it gave: `wanted`, unless it gets stuck.
template <class Unit, class Payload>
unsigned stream(Unit &unit, const Payload *items, unsigned count, Payload *results, unsigned wanted) {
    unsigned fed = 0, taken = 0;
    for (unsigned waited = 0; (wanted ? taken < wanted : fed < count) && waited < PATIENCE; waited++) {
        unit.i_valid = fed < count;
        unit.i_payload = fed < count ? items[fed] : 0;
        unit.clk = 0;
        unit.eval();
        if (unit.i_valid && unit.i_ready)
            fed++, waited = 0;
        if (unit.o_valid && wanted)
            results[taken++] = unit.o_payload, waited = 0;
        unit.clk = 1;
        unit.eval();
    }
    unit.i_valid = 0;
    return taken;
}

template <class Unit>
unsigned run_columns(unsigned ring, unsigned mode, const uint32_t *items, unsigned count, uint32_t *results,
                     unsigned wanted) {
    Unit &unit = instance<Unit>();
    unit.ring = ring, unit.mode = mode;
    start(unit);
    unsigned taken = stream(unit, items, count, results, wanted);
    for (unsigned waited = 0; (!unit.idle || unit.wiping) && waited < PATIENCE; waited++)
        tick(unit);
    return taken;
}

template <class Unit>
unsigned run_sampler(unsigned ring, unsigned distribution, const uint64_t *items, unsigned count, uint64_t *results,
                     unsigned wanted) {
    Unit &unit = instance<Unit>();
    unit.ring = ring, unit.distribution = distribution, unit.words = wanted;
    start(unit);
    return stream(unit, items, count, results, wanted);
}

// The setting is the width times 256, plus the coding.
template <class Unit>
unsigned run_coder(unsigned ring, unsigned setting, const uint32_t *items, unsigned count, uint32_t *results,
                   unsigned wanted) {
    Unit &unit = instance<Unit>();
    unit.ring = ring, unit.width = setting / 256, unit.coding = setting % 256, unit.o_ready = 1;
    tick(unit, SETTLING_CYCLES);
    return stream(unit, items, count, results, wanted);
}

} // namespace

extern "C" {

auto columns = run_columns<Vcolumns>, faulty_columns = run_columns<Vfaulty_columns>;
auto sampler = run_sampler<Vsampler>, faulty_sampler = run_sampler<Vfaulty_sampler>;
auto compressor = run_coder<Vcompressor>, faulty_compressor = run_coder<Vfaulty_compressor>;
auto decompressor = run_coder<Vdecompressor>, faulty_decompressor = run_coder<Vfaulty_decompressor>;

enum Mode { PLAIN, SPLIT, CHAINED };

// Tries each y below q with one x, or if `sweep_a`, each a up to `other` with the product x. Counts wrong results.
uint32_t wrong_butterflies(uint32_t q, uint32_t reciprocal, uint32_t minus_q, uint32_t latency, Mode mode, uint32_t x,
                           bool sweep_a, uint32_t other) {
    Vbutterfly &unit = instance<Vbutterfly>();
    unit.q = q, unit.reciprocal = reciprocal, unit.minus_q = minus_q;
    tick(unit, SETTLING_CYCLES);
    struct {
        uint32_t sum, difference;
        bool has_difference;
    } expected[HISTORY];
    const uint32_t count = sweep_a ? other + 1 : q;
    uint32_t wrong = 0, sum = 0;
    for (uint32_t i = 0; i < count + latency - 1; i++) {
        if (i < count) {
            const uint32_t a = sweep_a ? i : other, y = sweep_a ? 1 : i, product = x * y % q;
            const bool split = mode == SPLIT, chain = mode == CHAINED && i > 0;
            unit.a = a, unit.x = x, unit.y = y, unit.split = split, unit.chain = chain;
            sum = ((chain ? sum : a) + (split ? 0 : product)) % q;
            // Nothing uses the difference of a chained butterfly, or of one with a = q.
            expected[i % HISTORY] = {sum, ((split ? 0 : a) + q - product) % q, split || (!chain && a < q)};
        }
        tick(unit);
        if (i + 1 >= latency) {
            const auto &right = expected[(i + 1 - latency) % HISTORY];
            wrong += unit.sum != right.sum || (right.has_difference && unit.difference != right.difference);
        }
    }
    return wrong;
}
}
