<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-nanscope-run">
    <comment>Nanscope run</comment>
    <glob pattern="*.nsrun"/>
    <magic><match type="string" offset="0" value="NANSCOPE-RUN"/></magic>
  </mime-type>
  <mime-type type="chemical/x-xyz">
    <comment>XYZ particles</comment>
    <glob pattern="*.xyz"/>
    <glob pattern="*.extxyz"/>
  </mime-type>
  <mime-type type="application/x-lammps-data">
    <comment>LAMMPS data file</comment>
    <glob pattern="*.lmp"/>
    <magic><match type="string" offset="0" value="LAMMPS data file"/></magic>
  </mime-type>
  <mime-type type="application/x-lammps-dump">
    <comment>LAMMPS dump</comment>
    <glob pattern="*.lammpstrj"/>
    <magic><match type="string" offset="0" value="ITEM: TIMESTEP"/></magic>
  </mime-type>
  <mime-type type="application/x-gsd">
    <comment>GSD trajectory</comment>
    <glob pattern="*.gsd"/>
  </mime-type>
</mime-info>
