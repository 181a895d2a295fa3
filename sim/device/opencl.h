#pragma once

// The heavy C++ bindings stay inside this folder: other layers see only the classes declared beside this file.

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include "sim/device/status.h"

#include <CL/opencl.hpp>
