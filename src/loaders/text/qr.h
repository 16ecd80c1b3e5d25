#pragma once

#include "loaders/task.h"

/* Answers TEXT_QR. */
task_handler draw_qr;
