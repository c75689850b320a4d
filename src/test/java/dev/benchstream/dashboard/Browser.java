package dev.benchstream.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.security.auth.module.UnixSystem;
import dev.benchstream.server.TestServer;
import java.io.File;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** Headless Chromium from the PATH. Every step waits for the page, which redraws as events come. */
final class Browser implements AutoCloseable {
  private final ChromeDriver driver;

  Browser() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--window-size=1400,900");
    if (new UnixSystem().getUid() == 0) {
      options.addArguments("--no-sandbox");
    }
    LoggingPreferences logging = new LoggingPreferences();
    logging.enable(LogType.BROWSER, Level.WARNING);
    options.setCapability(ChromeOptions.LOGGING_PREFS, logging);
    // With both programs named, Selenium Manager never runs, so nothing is downloaded or reported.
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
            options);
  }

  private static File onPath(String program) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getenv("PATH"))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(
            () ->
                new AssertionError(
                    program
                        + " is not on the PATH; on Debian, install chromium and chromium-driver"));
  }

  /** Leaves the page, and forgets what it logged. */
  void leave() {
    driver.get("about:blank");
    problems();
  }

  /** Goes to a view, and waits until it has loaded. */
  void open(URI server, String view) {
    driver.get(server + "/#/" + view);
    // A new hash is taken up a moment after it is set.
    driver.executeAsyncScript("setTimeout(arguments[0])");
    awaitElement("main:not([aria-busy]) h1");
  }

  String address() {
    return driver.getCurrentUrl();
  }

  void setWidth(int pixels) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", pixels, "height", 900, "deviceScaleFactor", 1, "mobile", false));
  }

  String text(String selector) {
    return (String)
        script(
            "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText).join('\\n')",
            selector);
  }

  int count(String selector) {
    return driver.findElements(By.cssSelector(selector)).size();
  }

  Object script(String code, Object... arguments) {
    return driver.executeScript(code, arguments);
  }

  void awaitText(String selector, String... expected) {
    patiently().untilAsserted(() -> assertThat(text(selector)).contains(expected));
  }

  void awaitElement(String selector) {
    patiently().alias(selector).until(() -> count(selector) > 0);
  }

  /** Clicks the link or button whose text starts so, in the dialog if one is open. */
  void click(String text) {

    patiently()
        .untilAsserted(
            () ->
                driver
                    .findElement(
                        By.xpath(
                            (count("dialog") > 0 ? "//dialog" : "")
                                + "//*[self::a or self::button][starts-with(normalize-space(), '"
                                + text
                                + "')]"))
                    .click());
  }

  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  void type(String field, CharSequence... keys) {
    patiently()
        .untilAsserted(
            () -> {
              WebElement input = driver.findElement(By.name(field));
              input.sendKeys(Keys.chord(Keys.CONTROL, "a"));
              input.sendKeys(keys);
            });
  }

  /**
   * The console's errors and warnings since the last call, those of the security policy included.
   */
  List<String> problems() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  static ConditionFactory patiently() {
    return await()
        .atMost(TestServer.PATIENCE)
        .pollInSameThread()
        .ignoreExceptionsInstanceOf(WebDriverException.class);
  }

  @Override
  public void close() {
    driver.quit();
  }
}
