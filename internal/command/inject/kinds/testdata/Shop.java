import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.logging.Logger;
import java.util.regex.Pattern;

class Shop {
  private static final Logger logger = Logger.getLogger("shop");
  private final Map<String, String> emails = new HashMap<>();
  private final ReentrantLock lock = new ReentrantLock();
  private String host;
  private String path;

  void put(String name, String email) {
    synchronized (this) {
      emails.put(name, email);
    }
  }

  String domain(String name) {
    synchronized (this) {
      String email = emails.get(name);
      if (email == null) {
        return "";
      }
      return email.substring(0, name.length());
    }
  }

  void copy(Shop other) {
    lock.lock();
    try {
      this.host = other.host;
      this.path = other.path;
    } finally {
      lock.unlock();
    }
  }

  static String firstLine(String file) throws IOException {
    try (BufferedReader reader = new BufferedReader(new FileReader(file))) {
      return reader.readLine();
    }
  }

  static void touch(Connection db, String name) {
    try (PreparedStatement update = db.prepareStatement("UPDATE users SET seen = 1 WHERE name = ?")) {
      update.setString(1, name);
      update.executeUpdate();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  static boolean login(String name, String password) {
    name = name.trim();
    logger.info("login of " + name);
    if (password == null || password.isEmpty()) {
      throw new IllegalArgumentException("no password");
    }
    return name.equals("root");
  }

  static String start(String prefix, int length) {
    Pattern pattern = Pattern.compile("^" + Pattern.quote(prefix));
    return pattern.pattern().substring(0, length);
  }

  static int total(List<Integer> prices, int plan) {
    int sum;
    switch (plan) {
      case 0:
        sum = 0;
        break;
      default:
        sum = 5;
    }
    for (int i = 0; i < prices.size(); i++) {
      sum += prices.get(i);
    }
    return sum;
  }

  void deleteUser(List<String> admins, String caller, String name) {
    if (!admins.contains(caller)) {
      throw new SecurityException("denied");
    }
    admins.remove(name);
    emails.remove(name, caller);
  }

  String url() {
    return host + path;
  }
}
