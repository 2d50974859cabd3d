// The exported core in a design that owes nothing to LiteX: a VexRiscv, and one memory with a port for each master.
// The program is in program.hex. Each word that it stores to the console is shown, and a store beyond that ends the run.
module bench;
  localparam WORDS = 16384, CYCLE_LIMIT = 30000;
  localparam [3:0] MEMORY = 4'h0, ACCELERATOR = 4'h8, CONSOLE = 4'h9, HALT = 4'ha;  // by an address's top digit

  reg clk = 0, rst = 1;
  reg [31:0] memory[0:WORDS-1];
  always #1 clk = !clk;
  initial begin
    $readmemh("program.hex", memory);
    repeat (4) @(posedge clk);
    rst <= 0;
    repeat (CYCLE_LIMIT) @(posedge clk);
    $display("hangs");
    $finish;
  end

  function [31:0] merged(input [31:0] old, input [31:0] written, input [3:0] sel);
    integer lane;
    for (lane = 0; lane < 4; lane = lane + 1) merged[8*lane+:8] = sel[lane] ? written[8*lane+:8] : old[8*lane+:8];
  endfunction

  // The CPU's instructions.
  wire i_stb;
  wire [29:0] i_adr;
  reg i_ack = 0;
  always @(posedge clk) i_ack <= !rst && i_stb && !i_ack;

  // The CPU's data.
  wire d_stb, d_we, csr_ack;
  wire [29:0] d_adr;
  wire [3:0] d_sel;
  wire [3:0] region = d_adr[29:26];
  wire [31:0] d_dat_w, csr_dat_r;
  wire csr_stb = !rst && d_stb && region == ACCELERATOR;
  reg d_ack = 0;
  always @(posedge clk) begin
    d_ack <= !rst && d_stb && !csr_stb && !d_ack;
    if (d_ack && d_we)
      case (region)
        MEMORY:  memory[d_adr] <= merged(memory[d_adr], d_dat_w, d_sel);
        CONSOLE: $display("word %h", d_dat_w);
        HALT:    $finish;
      endcase
  end

  // The accelerator's DMA.
  wire dma_cyc, dma_stb, dma_we;
  wire [29:0] dma_adr;
  wire [3:0] dma_sel;
  wire [31:0] dma_dat_w;
  reg dma_ack = 0;
  always @(posedge clk) begin
    dma_ack <= dma_cyc && dma_stb && !dma_ack;
    if (dma_ack && dma_we) memory[dma_adr] <= merged(memory[dma_adr], dma_dat_w, dma_sel);
  end

  VexRiscv cpu (
      .clk(clk), .reset(rst), .externalResetVector(32'd0),
      .timerInterrupt(1'b0), .softwareInterrupt(1'b0), .externalInterruptArray(32'd0),
      .iBusWishbone_STB(i_stb), .iBusWishbone_ADR(i_adr), .iBusWishbone_DAT_MISO(memory[i_adr]),
      .iBusWishbone_ACK(i_ack), .iBusWishbone_ERR(1'b0),
      .dBusWishbone_STB(d_stb), .dBusWishbone_WE(d_we), .dBusWishbone_ADR(d_adr), .dBusWishbone_SEL(d_sel),
      .dBusWishbone_DAT_MOSI(d_dat_w), .dBusWishbone_DAT_MISO(csr_ack ? csr_dat_r : memory[d_adr]),
      .dBusWishbone_ACK(d_ack || csr_ack), .dBusWishbone_ERR(1'b0)
  );

  kemsoc accelerator (
      .clk(clk), .rst(rst),
      .csr__cyc(csr_stb), .csr__stb(csr_stb), .csr__we(d_we), .csr__adr(d_adr[2:0]),
      .csr__dat_w(d_dat_w), .csr__dat_r(csr_dat_r), .csr__ack(csr_ack),
      .dma__cyc(dma_cyc), .dma__stb(dma_stb), .dma__we(dma_we), .dma__adr(dma_adr), .dma__sel(dma_sel),
      .dma__dat_w(dma_dat_w), .dma__dat_r(memory[dma_adr]), .dma__ack(dma_ack), .dma__err(1'b0)
  );
endmodule
