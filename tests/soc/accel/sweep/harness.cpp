// Drives single units at full speed, for ranges that Amaranth's simulator cannot cover. build.py writes models.h.
#include <cstdint>
#include <cstring>

#include "verilated.h"

namespace {

VerilatedContext *context() {
    static VerilatedContext *const only = new VerilatedContext;
    return only;
}

// Powers a unit on. Each cycle takes a row of `inputs`, and gives a row of `outputs` as it is before the clock's edge.
template <class Unit> void run(const uint8_t *inputs, uint8_t *outputs, uint64_t cycles) {
    Unit unit{context()};
    unit.rst = 0;
    for (uint64_t cycle = 0; cycle < cycles; cycle++) {
        std::memcpy(&unit.i, inputs + cycle * sizeof unit.i, sizeof unit.i);
        unit.clk = 0;
        unit.eval();
        std::memcpy(outputs + cycle * sizeof unit.o, &unit.o, sizeof unit.o);
        unit.clk = 1;
        unit.eval();
    }
}

} // namespace

#define EXPORT(name) extern "C" const auto name = run<V##name>;

#include "models.h"
