// This is linked after the layer and before the sketch, so the chip is switched on before any of the sketch's
// constructors run.
namespace host {
void powerOn();
[[noreturn]] void runSketch();
}  // namespace host

__attribute__((constructor)) static void beforeConstructors() { host::powerOn(); }

int main() { host::runSketch(); }
