// The small design as it was written, beside the circuit that its bitstream holds.
module side_by_side (
    input clock, running, i,
    output [1:0] written, decoded
);
    scrambler source (.clock(clock), .running(running), .i(i), .o(written));
    bitstream chip (
        .clock(clock), .cpu_reset(running), .serial_rx(i), .noise(64'b0),
        .serial_tx(decoded[0]), .user_led1(decoded[1]), .user_led0(), .user_led2()
    );
endmodule
