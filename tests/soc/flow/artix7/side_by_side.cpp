// Prints each output of side_by_side.v as a line, with a digit for each cycle.
#include <cstdio>
#include <random>
#include <string>

#include "Vsoc.h"

int main() {
    VerilatedContext context;
    Vsoc both(&context);
    std::mt19937 random(0);
    std::string written, decoded;
    for (int cycle = 0; cycle < 20000; cycle++) {
        both.running = random() % 1000 != 0;
        both.i = random() % 2;
        both.clock = 0;
        both.eval();
        both.clock = 1;
        both.eval();
        written += std::to_string(both.written);
        decoded += std::to_string(both.decoded);
    }
    std::printf("%s\n%s\n", written.c_str(), decoded.c_str());
}
