//! Every engine against independent truth, on graphs and on spaces without end.

mod any_solution;
mod counts;
mod derived;
mod faults;
mod limits;
mod network;
mod objectives;
mod problem;
mod random;
mod rounding;
mod shorten;
mod threads;
mod wandering;
