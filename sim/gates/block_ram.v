// A 7-series block RAM after UG473, with both ports on one clock. yosys's library has its pins but no behaviour.
// Ports are as wide as in simple dual-port mode. Port 0 is A, and port 1 is B.
module block_ram #(
    parameter READ_A = 0, READ_B = 0, WRITE_A = 0, WRITE_B = 0,  // widths, parity included
    parameter READ_FIRST = 2'b11,
    parameter [32767:0] INIT = 0,
    parameter [4095:0] INITP = 0,
    parameter [71:0] INIT_A = 0, INIT_B = 0, SRVAL_A = 0, SRVAL_B = 0  // as {parity, data}
) (
    input clock,
    input [1:0] enable, reset,
    input [14:0] address_a, address_b,  // of a data bit
    input [71:0] write_a, write_b,  // an enable for each bit
    input [71:0] in_a, in_b,
    output reg [71:0] out_a = INIT_A, out_b = INIT_B
);
    reg [71:0] words[0:511];
    initial for (integer i = 0; i < 512; i++) words[i] = {INITP[8*i+:8], INIT[64*i+:64]};

    function integer data_bits(input integer width);
        data_bits = width - width / 9;
    endfunction

    function [5:0] offset(input integer width, input [14:0] address);
        offset = address[5:0] & ~(data_bits(width) - 1);
    endfunction

    // Moves a port's value to its place in a word.
    function [71:0] placed(input integer width, input [14:0] address, input [71:0] value);
        placed = {value[71:64] << offset(width, address) / 8, value[63:0] << offset(width, address)};
    endfunction

    // The bits that a port of this width has.
    function [71:0] covered(input integer width);
        covered = {~(8'hff << width / 9), ~(~64'd0 << data_bits(width))};
    endfunction

    wire [71:0] mask_a = enable[0] ? placed(WRITE_A, address_a, write_a & covered(WRITE_A)) : 0;
    wire [71:0] mask_b = enable[1] ? placed(WRITE_B, address_b, write_b & covered(WRITE_B)) : 0;

    // A bit that is written in any mode but READ_FIRST is modelled as reading wrong, so that nothing can rely on it.
    function [71:0] read(input integer width, input [14:0] address);
        reg [71:0] word;
        word = words[address[14:6]];
        if (!READ_FIRST[0] && address[14:6] == address_a[14:6]) word ^= mask_a;
        if (!READ_FIRST[1] && address[14:6] == address_b[14:6]) word ^= mask_b;
        read = {word[71:64] >> offset(width, address) / 8, word[63:0] >> offset(width, address)} & covered(width);
    endfunction

    always @(posedge clock) begin
        if (READ_A != 0 && enable[0]) out_a <= reset[0] ? SRVAL_A : read(READ_A, address_a);
        if (READ_B != 0 && enable[1]) out_b <= reset[1] ? SRVAL_B : read(READ_B, address_b);
        if (WRITE_A != 0)
            words[address_a[14:6]] = words[address_a[14:6]] & ~mask_a | placed(WRITE_A, address_a, in_a) & mask_a;
        if (WRITE_B != 0)
            words[address_b[14:6]] = words[address_b[14:6]] & ~mask_b | placed(WRITE_B, address_b, in_b) & mask_b;
    end
endmodule
