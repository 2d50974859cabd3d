"""The open flow for the Arty's Artix-7: yosys, nextpnr and Project X-Ray. docs/artix7.md explains it."""
