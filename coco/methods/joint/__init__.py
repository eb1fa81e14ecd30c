"""The joint objective of Ferreira, Martins and Almeida (2016), its solvers and its auxiliary vectors."""
