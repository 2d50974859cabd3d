# tclsh vivado.tcl SETUP HOLD ... SCRIPT runs a script for Vivado, and notes each of Vivado's commands in commands.txt.
# It shows that the script and its constraints are sound Tcl, and find their files. It does not show that Vivado agrees.
namespace eval vivado {
    variable slack [dict create -setup [lindex $argv 0] -hold [lindex $argv 1]]
    variable commands {}
}

proc unknown {args} {
    lappend ::vivado::commands $args
    set log [open commands.txt w]
    puts $log [join $::vivado::commands \n]
    close $log
    return $args
}

proc read_verilog {file} { close [open $file] }
proc read_xdc {file} { source $file }
proc get_property {name paths} { dict get $::vivado::slack [lindex $paths 1] }
proc quit {} { exit 0 }

proc write_bitstream {args} {
    unknown write_bitstream {*}$args
    close [open [lindex $args end] w]
}
proc write_cfgmem {args} { close [open [lindex $args end] w] }

source [lindex $argv end]
