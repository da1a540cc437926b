from django.urls import path

from campaigns.views.console import views

# The console's templates refer to "actions/" and "dialogs/" by relative URL.
campaign_urlpatterns = [
    path("", views.show_console, name="console"),
    path("actions/<str:action_name>/", views.run_action, name="action"),
    path("rooms/<slug:room_id>/fill-in/", views.fill_in_room, name="console_fill_room"),
    path("dialogs/hex/", views.show_hex_dialog, name="hex_dialog"),
    path("dialogs/<slug:dialog_name>/", views.show_dialog, name="console_dialog"),
    path("search/", views.show_search_results, name="search"),
]
