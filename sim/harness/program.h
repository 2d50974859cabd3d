// What a simulator's `main` does. Each argument is NAME=VALUE.
#pragma once

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>

#include "host_port.h"

class Options {
  public:
    Options(int count, char **arguments) {
        for (int i = 1; i < count; i++) {
            std::string argument = arguments[i];
            size_t equals = argument.find('=');
            values[argument.substr(0, equals)] = argument.substr(equals + 1);
        }
    }

    const std::string &text(const std::string &name) const {
        if (!values.count(name))
            throw std::runtime_error("missing argument " + name + "=VALUE");
        return values.at(name);
    }

    uint64_t number(const std::string &name) const {
        return std::stoull(text(name));
    }

  private:
    std::map<std::string, std::string> values;
};

// Simulates until the host leaves, and returns the exit status.
inline int run_program(void (*simulate)(const Options &), int count, char **arguments) {
    std::signal(SIGPIPE, SIG_IGN); // so that a waveform is closed in good order
    try {
        simulate(Options(count, arguments));
    } catch (const HostLeft &) {
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
    return 0;
}
