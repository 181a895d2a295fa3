#include "app/cli/commands.h"

int main(int argc, char** argv) {
    return nanscope::run_command_line(argc, argv);
}
