# `make` builds the SoC and its program, and simulates them. `python` and `kemsoc` must be those that kemsoc is in.
BUILD ?= build
GATEWARE = $(BUILD)/gateware
CROSS = riscv64-unknown-elf-
# This puts the CSR instructions into rv32im. A GCC that refuses it has them there anyway.
ISA_SPEC := $(shell $(CROSS)gcc -misa-spec=2.2 -E - </dev/null >/dev/null 2>&1 && echo -misa-spec=2.2)
CFLAGS = -std=gnu11 -O2 -Wall -Wextra -Werror -march=rv32im $(ISA_SPEC) -mabi=ilp32 --specs=picolibc.specs \
	-DPICOLIBC_INTEGER_PRINTF_SCANF -I$(BUILD) -I$(BUILD)/kemsoc/include -I$(BUILD)/kemsoc/driver
VEXRISCV = $(shell python -c 'import pythondata_cpu_vexriscv as cpu; print(cpu.data_location)')/VexRiscv.v
# For picolibc's start-up code: LiteX's "rom" and "main_ram".
MEMORY = __flash=0 __flash_size=32K __ram=0x40000000 __ram_size=16K

.DELETE_ON_ERROR:
.PHONY: run
run: $(BUILD)/simulator/Vsim $(BUILD)/program.bin
	od -An -v -tx4 -w4 $(BUILD)/program.bin > $(GATEWARE)/sim_rom.init
	cd $(GATEWARE) && ../simulator/Vsim

$(GATEWARE)/sim.v: soc.py
	python soc.py $(BUILD)

$(BUILD)/kemsoc/kemsoc.v:
	kemsoc export --schemes ml-kem-768 --out $(BUILD)/kemsoc

$(BUILD)/provisioned.h: provision.py $(GATEWARE)/sim.v
	python provision.py > $@

$(BUILD)/program.bin: main.c $(BUILD)/provisioned.h $(BUILD)/kemsoc/kemsoc.v
	$(CROSS)gcc $(CFLAGS) $(MEMORY:%=-Wl,--defsym=%) main.c $(BUILD)/kemsoc/driver/*.c -o $(BUILD)/program.elf
	$(CROSS)objcopy -O binary $(BUILD)/program.elf $@

# The run is short, so the compiler's time counts for more than the model's speed.
$(BUILD)/simulator/Vsim: testbench.cpp $(GATEWARE)/sim.v
	verilator --cc --exe --build -Wno-fatal -Wno-lint -Wno-style --top-module sim --Mdir $(BUILD)/simulator \
		-MAKEFLAGS "OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0" $(GATEWARE)/*.v $(VEXRISCV) $(abspath testbench.cpp)
