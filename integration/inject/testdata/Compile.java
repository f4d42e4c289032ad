import javax.tools.ToolProvider;

/** Runs javac on each file by itself, since they all declare the same class. */
class Compile {
  public static void main(String[] files) {
    int failed = 0;
    for (String file : files) {
      failed |= ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", file);
    }
    System.exit(failed);
  }
}
